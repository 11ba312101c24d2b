import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from './support/fleet.js';
import { times } from './support/until.js';

const fleet = new Fleet();
let api;

beforeAll(async () => {
  await fleet.open({ ENGINES: 'apertium,pseudo', WORKER_CONCURRENCY: '', LOG_LEVEL: 'debug' });
  [api] = await Promise.all(
    ['api', 'worker', 'worker', 'settler'].map((role) => fleet.start(role)),
  );
});
afterAll(() => fleet.close());

it('translates 100 paragraphs with their layout, bills their characters and deletes them', async () => {
  const customer = await fleet.customer(api);
  const gaps = ['\n\n', '\r\n\r\n', '  \n\n\n\t'];
  const layOut = (paragraphs) => paragraphs.map((text, n) => text + gaps[n % 3]).join('');
  const english = times(100, (n) => `The house is red. The ${n + 2} doors are green.`);
  const spanish = times(100, (n) => `La casa es roja. Las ${n + 2} puertas son verdes.`);

  const { body } = await customer
    .submit({ text: layOut(english), sourceLang: 'en', targetLang: 'es' })
    .expect(200);

  expect(body).toMatchObject({ status: 'completed', partial: false, engine: 'apertium' });
  expect(body.text).toBe(layOut(spanish));
  const usage = {
    inputCharacters: english.join('').length,
    outputCharacters: spanish.join('').length,
  };
  expect(body.usage).toMatchObject(usage);

  const record = await fleet.settled(customer, body.id);
  expect(record).toMatchObject({ ...usage, outcome: 'completed', billedSegments: 100 });
  expect(await customer.records()).toEqual([record]);
  expect([await fleet.db.count('requests'), await fleet.db.count('segments')]).toEqual([0, 0]);
  const gone = await customer.get(`/v1/requests/${body.id}`).expect(410);
  expect(gone.body).toMatchObject({ code: 'settled', record });

  const logs = fleet.processes.map((node) => node.output);
  const rolesThatName = logs.filter((log) => log.includes(body.id));
  expect(rolesThatName.length).toBeGreaterThanOrEqual(3);
  expect(logs.join()).not.toMatch(
    new RegExp(`house|casa|${customer.key}|${fleet.env.ADMIN_TOKEN}`),
  );
});

it('pseudo-localises into en-XA', async () => {
  const customer = await fleet.customer(api);
  const { body } = await customer.submit({ text: 'Save {name}', targetLang: 'en-XA' }).expect(200);
  expect(body.engine).toBe('pseudo');
  expect(body.text).toContain('{name}');
  expect(body.text).not.toContain('Save');
});

it('refuses an unavailable pair, saying what is available and how to add it', async () => {
  const customer = await fleet.customer(api);
  const { body } = await customer
    .submit({ text: 'Hello', sourceLang: 'en', targetLang: 'tlh' })
    .expect(400);
  expect(body.code).toBe('unsupported_language');
  expect(body.detail).toMatch(/^targetLang "tlh".*en to es.*install/is);
  expect((await customer.usage()).requests).toBe(0);
});

it('lists the published engines with their pairs', async () => {
  const { body } = await (await fleet.customer(api)).get('/v1/engines').expect(200);
  expect(body.data.map(({ name }) => name)).toEqual(['apertium', 'pseudo']);
  expect(body.data[0].pairs).toContainEqual({ source: 'en', target: 'es' });
});
