import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { Client } from '../support/client.js';
import { ControlledEngine } from '../support/engine.js';
import { ADMIN_TOKEN, Fleet } from '../support/fleet.js';
import { launch, Tab } from './browser.js';

const fleet = new Fleet();
const spare = new ControlledEngine();
let api, admin, browser, tab;

beforeAll(async () => {
  await fleet.open({
    ENGINES: 'test,spare',
    ENGINE_TEST_BACKUP: 'spare',
    ENGINE_SPARE_TYPE: 'http',
    ENGINE_SPARE_URL: (await spare.start()).url,
    DEFAULT_ENGINE: 'test',
  });
  [browser, api] = await Promise.all([launch(), fleet.start('all')]);
  admin = fleet.admin(api);
  // A character costs a customer one cent on the first engine, and ten on its backup.
  for (const [name, price] of Object.entries({ test: 1e10, spare: 1e11 })) {
    const rates = { inputMicrosPerMillion: price, outputMicrosPerMillion: 0 };
    await admin.call('put', `/v1/admin/prices/${name}`, rates).expect(200);
  }
});
afterEach(async () => {
  fleet.engine.reset();
  await tab.page.close();
  expect(tab.faults).toEqual([]);
});
afterAll(() => Promise.all([browser?.close(), fleet.close(), spare.stop()]));

const card = (title) => `section[aria-label="${title}"]`;

async function openAsOperator(path) {
  tab = await Tab.open(browser, `${api.url}/#${path}`);
  await tab.signIn('Admin token', ADMIN_TOKEN);
}

async function addKey(fields) {
  await tab.fill(fields);
  await tab.confirm('Add');
  const key = await tab.page.locator('.secret input').inputValue();
  await tab.press('Done');
  return new Client(api.url, key);
}

it('caps an account and a key, and tops up a prepaid balance', async () => {
  const { accountId } = await fleet.customer(api);
  await openAsOperator(`customers/${accountId}`);
  await tab.press('Edit plan');
  await tab.fill({ 'Monthly cap': '50' });
  await tab.page.getByLabel('Prepaid').check();
  await tab.confirm('Save');
  await tab.shows('.plan dd', /\$50.00 Prepaid$/);

  await tab.press('Add a key');
  await tab.page.getByLabel('It may add and revoke').check();
  const shop = await addKey({ Name: 'Shop', 'Monthly cap': '0.08' });
  await tab.shows(card('Keys'), /Shop .* Cap of \$0.08 a month · Manages keys/);
  await shop.submit({ text: 'Hello' }).expect(402);

  await tab.press('Top up');
  await tab.fill({ 'Amount in USD': '20', Reason: 'A payment' });
  await tab.confirm('Credit $20.00');
  await tab.shows(`${card('Funds')} dd`, '$20.00 $50.00 $20.00');
  await shop.submit({ text: 'Hello' }).expect(200);
  await shop.submit({ text: 'Again' }).expect(402);
  await tab.page.reload();
  await tab.shows(`${card('Funds')} dd`, '$19.95 $50.00 $19.95');
});

it("names the backup's segments, bills both engines, and says when a cap refuses", async () => {
  const customer = await fleet.customer(api, { monthlyAmountLimitMicros: 600_000 });
  fleet.engine.answer = ({ index, text }) => (index === 0 ? text.toUpperCase() : { status: 400 });
  tab = await Tab.open(browser, `${api.url}/#key=${customer.key}`);
  await tab.translate('Hello\n\nWorld');
  await tab.press('Segments');
  await tab.shows('.line :is(.result, small)', 'HELLO WORLD From spare');
  await tab.shows('main', /With test · 1 segment came from spare .* Cost \$0\.55/);

  await tab.translate('One too many');
  await tab.shows('#run-title', 'Over the spending limit');
  await tab.shows(
    '#quota-refusal',
    /^The request needs \$0.12, but \$0.05 .* resets on \w+ 1, \d{4}\.$/,
  );
  tab.expectRefusals(402);
});

it('sets a cost, and shows the margin of a customer', async () => {
  const customer = await fleet.customer(api, { name: 'Acme <b>' });
  await openAsOperator('prices');
  await tab.press('Set price of test');
  await tab.page.getByText('What you pay, for the margin').click();
  await tab.fill({ 'Your cost of a million input characters': '30000' });
  await tab.confirm('Save');
  await fleet.settled(customer, (await customer.submit({ text: 'Hello' }).expect(200)).body.id);
  await tab.visit('Margin');
  await tab.shows(
    `${card('By customer')} tbody tr:first-child`,
    'Acme <b> test $0.05 $0.15 -$0.10 0 0',
  );
});

it('lets a customer add and revoke keys, if its key manages keys', async () => {
  const customer = await fleet.customer(api, {}, { managesKeys: true });
  tab = await Tab.open(browser, `${api.url}/#key=${customer.key}`);
  await tab.visit('Usage');
  await tab.visit('Your keys');
  await tab.press('Add a key');
  const shop = await addKey({ Name: 'Shop', 'Monthly cap': '5' });
  await tab.shows(card('Keys'), /Shop .* Cap of \$5.00 a month/);
  await shop.get('/v1/quota').expect(200);
  await tab.press('Revoke Shop');
  await tab.confirm('Revoke');
  await shop.get('/v1/quota').expect(401);

  await tab.press('Sign out');
  await tab.signIn('API key', (await fleet.customer(api)).key);
  await tab.shows(card('Keys'), /may not manage keys/);
  tab.expectRefusals(403);
});
