import { afterAll, beforeAll, expect, it } from '@jest/globals';
import supertest from 'supertest';
import { FORMATS as OFFERED } from '../../console/translate/formats.js';
import { formatNamed, FORMATS } from '../../src/documents/formats/index.js';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
let api, admin;

beforeAll(async () => {
  await fleet.open({ CURRENCY: 'EUR' });
  api = await fleet.start('api,worker,settler');
  admin = fleet.admin(api);
});
afterAll(() => fleet.close());

it('serves the page to anyone under a strict policy, and no file beside its own', async () => {
  const get = (path) => supertest(api.url).get(path);
  const { headers } = await get('/').expect(200).expect('Content-Type', /html/);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(headers['content-security-policy']).not.toMatch(/unsafe|\*|:/);
  await get('/console/main.js')
    .expect(200)
    .expect('Content-Type', /javascript/);
  await get('/console/..%2Fpackage.json').expect(404);
  const { paths } = (await get('/openapi.json')).body;
  expect(Object.keys(paths).filter((path) => /^\/(console|$)/.test(path))).toEqual([]);
});

it('offers every format of the server, by its extensions', () => {
  expect(Object.keys(OFFERED)).toEqual(FORMATS);
  for (const name of FORMATS) {
    const { mediaType = 'application/json', extensions, binary, rows } = formatNamed(name);
    expect(OFFERED[name]).toEqual({
      label: expect.any(String),
      mediaType,
      extensions,
      binary,
      rows: rows && true,
    });
  }
});

it('tells what a request costs at the prices of its admission, as its record does', async () => {
  const setPrice = (inputMicrosPerMillion, outputMicrosPerMillion) =>
    admin
      .call('put', '/v1/admin/prices/test', { inputMicrosPerMillion, outputMicrosPerMillion })
      .expect(200);
  const customer = await fleet.customer(api);
  await setPrice('20000000', '1500000');
  fleet.engine.answer = ({ text }) => (text === 'fails' ? { status: 400 } : 'three');
  const { body } = await customer.wait({ segments: ['ten chars.', 'fails'] });
  fleet.engine.reset();
  await setPrice('1', '1');

  const cost = { amountMicros: '207', currency: 'EUR' };
  expect(body).toMatchObject(cost);
  expect((await customer.get(`/v1/requests/${body.id}?view=summary`)).body).toMatchObject(cost);
  expect(await fleet.settled(customer, body.id)).toMatchObject(cost);
});

it('lists records latest first with order=desc, in pages and as CSV', async () => {
  const customer = await fleet.customer(api);
  const latestFirst = [];
  for (const text of ['a', 'b', 'c']) {
    const { body } = await customer.wait({ text });
    latestFirst.unshift((await fleet.settled(customer, body.id)).requestId);
  }
  for (const [client, path] of [
    [customer, '/v1/metering-records?order=desc'],
    [admin, `/v1/admin/metering-records?order=desc&accountId=${customer.accountId}`],
  ]) {
    const first = (await client.get(`${path}&limit=2`).expect(200)).body;
    const second = (await client.get(`${path}&after=${first.nextCursor}`).expect(200)).body;
    expect([...first.data, ...second.data].map(({ requestId }) => requestId)).toEqual(latestFirst);
    const { text } = await client.get(path).accept('text/csv');
    expect(text.match(new RegExp(latestFirst.join('|'), 'g'))).toEqual(latestFirst);
  }
  const refusal = await customer.get('/v1/metering-records?order=newest').expect(400);
  expect(refusal.body.detail).toMatch(/order.*asc, desc/);
});
