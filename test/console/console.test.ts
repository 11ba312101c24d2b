import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { ADMIN_TOKEN, Fleet } from '../support/fleet.js';
import { times, until } from '../support/until.js';
import { launch, Tab } from './browser.js';

const fleet = new Fleet();
let api, browser, engine, tab, customer;

beforeAll(async () => {
  ({ engine } = await fleet.open({
    ENGINES: 'apertium,test',
    WORKER_CONCURRENCY: '2',
    LOG_LEVEL: 'debug',
  }));
  browser = await launch();
  api = await fleet.start('api,worker,settler');
  for (const name of ['apertium', 'test']) {
    const price = { inputMicrosPerMillion: '20000000', outputMicrosPerMillion: '0' };
    await fleet.admin(api).call('put', `/v1/admin/prices/${name}`, price).expect(200);
  }
});
afterEach(async () => {
  engine.reset();
  await tab.page.close();
  expect(tab.faults).toEqual([]);
});
afterAll(() => Promise.all([browser?.close(), fleet.close()]));

async function openByLink(limits = {}, options = {}) {
  customer = await fleet.customer(api, limits);
  tab = await Tab.open(browser, `${api.url}/#key=${customer.key}`, options);
  await tab.shows('#engine', /apertium/);
}

/** Chromium logs every reply that is not a success. */
function expectRefusals(...statuses) {
  expect(tab.faults.splice(0)).toEqual(statuses.map((status) => expect.stringContaining(status)));
}

it('opens by the link, and keeps the key out of the address, the way back and the log', async () => {
  await openByLink();
  expect(tab.page.url()).toBe(`${api.url}/`);
  await tab.page.reload();
  await tab.shows('#engine', /apertium/);
  expect([...tab.urls, api.output].join()).not.toContain(customer.key);

  await tab.press('Sign out');
  await tab.shows('#gate-title', 'API key');
  await tab.page.goBack();
  expect(tab.page.url()).toBe('about:blank');
});

it('translates a dropped document with Apertium, shows its cost and downloads it', async () => {
  await openByLink();
  const page = (title, text) => `<meta charset="windows-1252"><h1>${title}</h1>\n<p>${text}</p>\n`;
  await tab.drop(
    'guide.html',
    Buffer.from(page('The house is red.', 'The door is green. ©'), 'latin1'),
  );
  await tab.page.selectOption('#source', { label: 'English' });
  await tab.press('Translate');

  await tab.shows('[role=status]', 'Translated English to Spanish, with apertium');
  const { inputCharacters, amountMicros } = await customer.usage();
  await tab.shows(
    '#run-done, #run-characters, #run-cost',
    `2 of 2 ${inputCharacters} $${amountMicros / 1e6}`,
  );
  await tab.shows('.result', 'La casa es roja. La puerta es verde. ©');
  expect(await tab.download('Download')).toEqual({
    name: 'guide.es.html',
    text: `\ufeff${page('La casa es roja.', 'La puerta es verde. ©')}`,
  });
});

it('fills in segments as they end, and cancels by keyboard with what is done kept', async () => {
  await openByLink();
  engine.hold(({ text }) => text !== 'one');
  await tab.translate('one\ntwo\nthree\nfour\nfive');
  await tab.shows('#legend', 'Done 1 Waiting 4');
  await tab.shows('.result', 'ONE');

  await tab.page.keyboard.press('Tab');
  await tab.page.keyboard.press('Enter');
  await tab.shows('#run-title, #legend', 'Cancelled Done 1 Cancelled 4');
  expect((await customer.get('/v1/requests')).body.data).toMatchObject([{ status: 'cancelled' }]);
  expect(await tab.download('Download')).toEqual({
    name: 'text.test.partial.txt',
    text: 'ONE\ntwo\nthree\nfour\nfive',
  });
});

it('names the parts that failed or timed out, and steps through them', async () => {
  await openByLink();
  engine.hold(({ text }) => text === 'slow');
  const { answer } = engine;
  engine.answer = (call) => (call.text === 'bad' ? { status: 400 } : answer(call));
  await tab.translate('good\nbad\nslow', { deadline: '5 seconds' });

  await tab.shows('#run-title, #legend', 'Partly translated Done 1 Timed out 1 Failed 1');
  for (const line of ['Failed · The engine answered with status 400. bad', 'Timed out slow']) {
    await tab.press('Next unfinished');
    await tab.shows('.line[aria-current]', line);
  }
  await tab.page.getByRole('slider').press('Home');
  await tab.shows('.line[aria-current]', 'GOOD good');
});

it("shows users' markup as text, and right-to-left text from the right, on a phone", async () => {
  await openByLink({}, { viewport: { width: 340, height: 700 } });
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  engine.answer = ({ text }) => text;
  await tab.page.selectOption('#engine', 'test');
  await tab.drop('<i>name.txt', Buffer.from(`${markup}\nשלום עולם\n${'w'.repeat(300)}`));
  await tab.press('Translate');

  await tab.shows('#run-title, #file-name', '<i>name.txt Translated');
  await tab.page.locator('#lines').scrollIntoViewIfNeeded();
  await tab.shows('.line:first-child', markup);
  await tab.shows('.result:dir(rtl)', 'שלום עולם');
  expect(await tab.page.locator('#lines :is(img, b), #file i').count()).toBe(0);
  expect(await tab.page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
});

it('gives the reason for a refusal, and keeps the text', async () => {
  await openByLink({ monthlyCharacterLimit: 3 });
  await tab.translate('more than three');
  await tab.shows('[role=status]', /^Not translated The request needs 15 characters/);
  expect(await tab.page.inputValue('#text')).toBe('more than three');
  expectRefusals('402');
});

it('shows the usage, the quota and the latest records, and downloads all as CSV', async () => {
  await openByLink({ monthlyCharacterLimit: 200 });
  await tab.visit('Usage');
  await tab.shows('#no-records', /^No records/);
  const records = [];
  for (const text of ['a'.repeat(20), 'b'.repeat(30)]) {
    const { body } = await customer.wait({ text, engine: 'test' });
    records.push(await fleet.settled(customer, body.id));
  }
  await tab.page.reload();

  await tab.shows('#usage-view dd', '50 2 $0.001 25% used 150 of 200 left');
  await tab.shows('#records .id', `${records[1].requestId} ${records[0].requestId}`);
  await tab.shows('#records tr:first-child', /test Completed 1 of 1 30 \$0\.0006$/);
  expect(
    await tab.page
      .locator('#days')
      .getByRole('img', { name: /characters/ })
      .count(),
  ).toBeGreaterThan(0);
  const csv = await customer.get('/v1/metering-records').accept('text/csv');
  expect((await tab.download('Download CSV')).text).toBe(csv.text);

  await tab.press('Earlier month');
  await tab.shows('#no-days', 'No requests in this month.');
  await tab.press('Later month');
  await tab.shows('#usage-characters', '50');
});

it('asks for the admin token, then follows the queue, also through an outage', async () => {
  await openByLink();
  await tab.visit('Queue');
  await tab.page.getByLabel('Admin token').fill(customer.key);
  await tab.press('Continue');
  await tab.shows('[role=alert]', /token was not accepted/);
  expectRefusals('401');
  await tab.page.getByLabel('Admin token').fill(ADMIN_TOKEN);
  await tab.press('Continue');

  const depthAndLeases = '#depth, #liveLeases';
  engine.hold();
  await customer.enqueue({ engine: 'test', segments: times(7, (n) => `part ${n}`) });
  await until(() => engine.held.length === 2);
  await tab.shows(depthAndLeases, '5 2');

  await tab.page.context().setOffline(true);
  await tab.shows('[role=alert], #queue-state', /connection to Fanfold failed.*Not live/);
  engine.resume();
  await tab.page.context().setOffline(false);
  await tab.shows(`[role=alert], ${depthAndLeases}`, '0 0');
  tab.faults = tab.faults.filter((fault) => !fault.includes('ERR_INTERNET_DISCONNECTED'));
});
