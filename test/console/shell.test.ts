import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { launch, Tab } from './browser.js';

const fleet = new Fleet();
let api, browser, tab;

beforeAll(async () => {
  await fleet.open({ LOG_LEVEL: 'debug' });
  [browser, api] = await Promise.all([launch(), fleet.start('api,worker')]);
});
afterEach(async () => {
  await tab.page.close();
  expect(tab.faults).toEqual([]);
});
afterAll(() => Promise.all([browser?.close(), fleet.close()]));

it('opens by the link, and keeps the key out of the address, the way back and the log', async () => {
  const customer = await fleet.customer(api);
  tab = await Tab.open(browser, `${api.url}/#key=${customer.key}`);
  await tab.shows('.masthead button', 'Sign out');
  expect(tab.page.url()).toBe(`${api.url}/`);
  await tab.page.reload();
  await tab.shows('.masthead button', 'Sign out');
  expect([...tab.urls, api.output].join()).not.toContain(customer.key);

  await tab.press('Sign out');
  await tab.shows('#gate-title', 'API key');
  expect(await tab.page.evaluate(() => sessionStorage.length)).toBe(0);
  await tab.page.goBack();
  expect(tab.page.url()).toBe('about:blank');
});

it('asks again for a key that is refused', async () => {
  tab = await Tab.open(browser, api.url);
  await tab.signIn('API key', 'wrong');
  await tab.shows('[role=alert]', /key was not accepted/);
  tab.expectRefusals(401);
});
