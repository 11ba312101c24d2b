import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { ADMIN_TOKEN, Fleet } from '../support/fleet.js';
import { until } from '../support/until.js';
import { launch, Tab } from './browser.js';

const PHONE = { viewport: { width: 375, height: 700 } };
const MAX_STOPS = 100;
const fleet = new Fleet();
let browser, page, tab;

beforeAll(async () => {
  await fleet.open();
  let api;
  [browser, api] = await Promise.all([launch(), fleet.start('all')]);
  const customer = await fleet.customer(api, { name: 'Acme', monthlyCharacterLimit: 1000 });
  const entries = [{ source: 'door', target: 'puerta' }];
  const glossary = { name: 'Terms', sourceLang: 'en', targetLang: 'es', entries };
  await customer.post('/v1/glossaries', glossary).expect(201);
  await fleet.settled(customer, (await customer.wait({ text: 'hello' })).body.id);
  ({ page } = tab = await Tab.open(browser, `${api.url}/#key=${customer.key}`, PHONE));
});
afterAll(() => Promise.all([browser?.close(), fleet.close()]));

/** The name of the control that has the focus, which is marked as reached if the focus shows. */
function focused() {
  return page.evaluate(() => {
    const control = document.activeElement;
    const outlined = (one) => one && getComputedStyle(one).outlineStyle !== 'none';
    if ([control, ...(control.labels ?? [])].some(outlined)) control.reached = true;
    const name = control.ariaLabel ?? (control.labels?.[0] ?? control).textContent;
    return control === document.body ? '' : name.trim();
  });
}

async function tabTo(name) {
  for (let stops = 0; stops < MAX_STOPS; stops++) {
    await page.keyboard.press('Tab');
    if ((await focused()) === name) return;
  }
  throw new Error(`The Tab key does not reach "${name}".`);
}

async function enter(name) {
  await tabTo(name);
  await page.keyboard.press('Enter');
}

function unreached() {
  return page.evaluate(() =>
    [...(document.querySelector('dialog[open]') ?? document).querySelectorAll('*')]
      .filter((one) => one.matches('a[href], button, input, select, textarea, summary'))
      // The arrow keys move within a group of radio buttons.
      .filter((one) => !one.matches(':disabled, [type=radio]:not(:checked)'))
      .filter((one) => one.checkVisibility() && !one.reached)
      .map((one) => one.outerHTML.slice(0, 100)),
  );
}

async function expectUsable(text) {
  await tab.shows('body', new RegExp(text));
  for (let stops = 0; stops < MAX_STOPS && (await unreached()).length > 0; stops++) {
    await page.keyboard.press('Tab');
    await focused();
  }
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect([text, await unreached(), overflow, tab.faults]).toEqual([text, [], 0, []]);
}

async function expectDialog(button) {
  await enter(button);
  await page.getByRole('dialog').waitFor();
  await expectUsable('Cancel');
  await page.keyboard.press('Escape');
  await until(async () => (await focused()) === button);
}

it("reaches every control of a customer's screens, with a visible focus, on a phone", async () => {
  await tab.shows('#engine', 'test');
  await tabTo('Text');
  await page.keyboard.type('one');
  await page.keyboard.press('Control+Enter');
  await expectUsable('ONE');

  await enter('Glossaries');
  await expectUsable('English');
  await expectDialog('New glossary');
  await enter('Terms');
  await expectUsable('puerta');
  for (const button of ['Add a term', 'Replace all', 'Delete']) await expectDialog(button);

  await enter('Usage');
  await expectUsable('Not yet settled');
  await enter('Statement');
  await expectUsable('Total');
  await enter('Your prices');
  await expectUsable('No price set');
}, 180_000);

it("reaches every control of an operator's screens, with a visible focus, on a phone", async () => {
  await enter('Customers');
  await expectUsable('Admin token');
  await tabTo('Admin token');
  await page.keyboard.type(`${ADMIN_TOKEN}\n`);
  await expectUsable('Acme');
  await enter('Acme');
  await expectUsable('Revoke.*No price set');
  for (const button of ['Give a credit', 'Suspend', 'Edit plan', 'Add a key', 'Set address']) {
    await expectDialog(button);
  }
  await enter('Customers');
  await expectUsable('New customer');
  await enter('New customer');
  await expectUsable('Own price for test');

  await enter('Prices');
  await expectUsable('No price set');
  await enter('Queue');
  await expectUsable('Ready');
}, 180_000);
