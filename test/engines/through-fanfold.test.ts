import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { resolve } from 'node:path';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
let customer;

beforeAll(async () => {
  await fleet.open({
    ENGINES: 'apertium,primes',
    WORKER_CONCURRENCY: '2',
    ENGINE_PRIMES_TYPE: 'module',
    ENGINE_PRIMES_PATH: resolve('examples/count-primes.js'),
    ENGINE_PRIMES_THREADS: 'true',
  });
  customer = await fleet.customer(await fleet.start('all'));
});
afterAll(() => fleet.close());

it('runs the example that counts primes, and fails only a segment that is no range', async () => {
  const segments = ['1-1000000', '1000001-2000000', 'ten'];
  const { body } = await customer.submit({ engine: 'primes', segments }).expect(200);
  expect(body.segments).toMatchObject([
    { status: 'done', result: '78498' },
    { status: 'done', result: '70435' },
    { status: 'failed', error: { code: 'bad_range' } },
  ]);
});

it("keeps a document's markup on its words through Apertium", async () => {
  const text = '<p>The <b>red</b> <a href="/a?x=1&amp;y=2">car</a> of {name} &amp; 2*3.</p>';
  const fields = { text, format: 'html', sourceLang: 'EN-us', targetLang: 'spa' };
  expect((await customer.submit(fields).expect(200)).body.text).toBe(
    '<p>El <a href="/a?x=1&amp;y=2">coche</a> <b>rojo</b> de {name} &amp; 2*3.</p>',
  );
});
