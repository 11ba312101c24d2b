import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { Fleet } from '../support/fleet.js';
import { fanfold } from '../support/process.js';
import { times } from '../support/until.js';

const fleet = new Fleet();
let api, admin;

beforeAll(async () => {
  await fleet.open();
  api = await fleet.start('all');
  admin = fleet.admin(api);
  await setPrice('1500000');
});
afterEach(() => fleet.engine.reset());
afterAll(() => fleet.close());

const setPrice = (inputMicrosPerMillion, under = '') =>
  admin
    .call('put', `/v1/admin${under}/prices/test`, {
      inputMicrosPerMillion,
      outputMicrosPerMillion: '0',
    })
    .expect(200);
const adjust = ({ accountId }, amountMicros, more) =>
  admin.post('/v1/admin/adjustments', { accountId, amountMicros, reason: '=1+1', ...more });
const csvOf = async (client, path) =>
  parse((await client.get(path).accept('text/csv').expect(200)).text, { columns: true });
const settle = async (customer, fields) =>
  fleet.settled(customer, (await customer.submit(fields).expect(200)).body.id);

async function run(...args) {
  const { code, stdout, stderr } = await fanfold(args, fleet.env);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

it('records the tag, the languages and the errors, and keeps a tag text in CSV', async () => {
  const customer = await fleet.customer(api);
  const tag = '=HYPERLINK("a"), 😀';
  fleet.engine.answer = ({ text }) =>
    ({ bad: { status: 400 }, huge: 'a'.repeat(100_001) })[text] ?? text;
  const record = await settle(customer, {
    segments: ['good', 'bad', 'bad', 'huge'],
    sourceLang: 'en',
    targetLang: 'pt-br',
    tag,
  });
  expect(record).toMatchObject({ tag, sourceLang: 'en', targetLang: 'pt-BR', failedSegments: 3 });
  expect(record.errors).toEqual({ engine_refused: 2, result_too_large: 1 });
  const [row] = await csvOf(customer, '/v1/metering-records');
  expect([row.tag, JSON.parse(row.errors)]).toEqual([`'${tag}`, record.errors]);
  await customer.submit({ text: 'a', tag: 'a'.repeat(129) }).expect(400);
});

it('totals usage by tag, settled or not, and tells apart tags that look alike', async () => {
  const customer = await fleet.customer(api);
  await settle(customer, { text: 'ab', tag: 'a' });
  for (const tag of ['a', 'A', 'a ', undefined])
    await customer.submit({ text: 'abcd', tag }).expect(200);
  expect(await customer.usage()).toMatchObject({
    requests: 5,
    moreTags: false,
    tags: [
      { tag: 'A', amountMicros: '6' },
      { tag: 'a', requests: 2, inputCharacters: 6, amountMicros: '9' },
      { tag: 'a ', amountMicros: '6' },
    ],
  });
});

it('adds an adjustment once for its key, and only for a request of its account', async () => {
  const [customer, other] = [await fleet.customer(api), await fleet.customer(api)];
  const { requestId } = await settle(customer, { text: 'a' });
  const keyed = (amount) => adjust(customer, amount, { requestId }).set('Idempotency-Key', 'k');
  const replies = await Promise.all(times(6, () => keyed('-5').expect(201)));
  const { data } = (await admin.get(`/v1/admin/adjustments?accountId=${customer.accountId}`)).body;
  expect(replies.map(({ body }) => [body])).toEqual(times(6, () => data));
  await keyed('-6').expect(422);
  await adjust(other, '-5', { requestId }).expect(404);
  for (const amount of ['0', '-0', '1.5', '1e3', 2 ** 53 + 2])
    await adjust(customer, amount).expect(400);
});

it('gives a statement that is the ledger plus the adjustments, to its account alone', async () => {
  const [customer, other] = [await fleet.customer(api), await fleet.customer(api)];
  // Each is rounded down by itself.
  await Promise.all(times(2, () => settle(customer, { text: 'abc' })));
  await setPrice('2000000', `/accounts/${customer.accountId}`);
  await settle(customer, { text: 'abc' });
  await adjust(customer, '-900719925474099301').expect(201);
  await adjust(customer, 2).expect(201);

  const { body } = await customer.get('/v1/statement').expect(200);
  expect(body).toMatchObject({
    lines: [
      { engine: 'test', inputMicrosPerMillion: '1500000', requests: 2, amountMicros: '8' },
      { engine: 'test', inputMicrosPerMillion: '2000000', inputCharacters: 3, amountMicros: '6' },
    ],
    adjustments: [{ amountMicros: '-900719925474099301' }, { amountMicros: '2' }],
    amountMicros: '-900719925474099285',
    currency: 'USD',
    final: false,
  });
  const query = `?month=${body.month}&accountId=${customer.accountId}`;
  expect((await admin.get(`/v1/admin/statement${query}`)).body).toEqual(body);
  expect(JSON.parse(await run('statement', customer.accountId, '--json'))).toEqual(body);
  expect(await run('statement', customer.accountId)).toContain('-900719925474.099285');
  expect(
    (await csvOf(customer, '/v1/statement')).map((row) => [row.type, row.amountMicros, row.reason]),
  ).toEqual([
    ['usage', '8', ''],
    ['usage', '6', ''],
    ['adjustment', '-900719925474099301', "'=1+1"],
    ['adjustment', '2', "'=1+1"],
  ]);
  await other.get(`/v1/statement${query}`).expect(400);
  expect((await other.get('/v1/statement')).body).toMatchObject({
    lines: [],
    adjustments: [],
    amountMicros: '0',
  });
});

it('has an audit that finds a changed adjustment and a changed total of a tag', async () => {
  const change = async (by) => {
    await fleet.db.query(
      'UPDATE adjustments SET amount_micros = amount_micros + ? ORDER BY id LIMIT 1',
      [by],
    );
    await fleet.db.query(
      "UPDATE usage_tags SET amount_micros = amount_micros + ? WHERE tag = 'a'",
      [by],
    );
  };
  await run('audit');
  await change(1);
  const { stdout } = await fanfold(['audit', '--json'], fleet.env);
  await change(-1);
  expect(JSON.parse(stdout).mismatches.map(({ check }) => check)).toEqual(['tag', 'statement']);
});

it('calls a statement final once its month is over and its last request is settled', async () => {
  const customer = await fleet.customer(api);
  const { body } = await customer.submit({ text: 'ab' }).expect(200);
  await fleet.db.query("UPDATE requests SET created_at = '2020-02-29 23:59:59.999' WHERE id = ?", [
    body.id,
  ]);
  const statement = async (month) => (await customer.get(`/v1/statement?month=${month}`)).body;
  expect(await statement('2020-02')).toMatchObject({ final: false, amountMicros: '0' });
  await fleet.settled(customer, body.id);
  expect(await statement('2020-02')).toMatchObject({ final: true, amountMicros: '3' });
  expect(await statement('2020-03')).toMatchObject({ final: true, amountMicros: '0' });
  expect((await statement('2020-13')).code).toBe('invalid_request');
});

it('sets up a plan, a key, a glossary and a credit from the command line', async () => {
  const json = async (line, ...more) =>
    JSON.parse(await run(...line.split(' '), ...more, '--json'));
  const { id, ...account } = await json(
    'accounts create A --memory-days 7 --engines test,llm --default-engine llm',
  );
  expect(account).toMatchObject({ memoryDays: 7, engines: ['test', 'llm'], defaultEngine: 'llm' });
  const file = join(fs.mkdtempSync(join(tmpdir(), 'terms-')), 'terms.csv');
  fs.writeFileSync(file, 'source;target\nyear;año\n');
  const glossary = await json(`glossaries create ${id} --name A --from en --to es`, file);
  await json(
    `prices set llm --account ${id} --input-micros-per-million 1 --output-micros-per-million 2`,
  );
  await json(`keys create ${id} --name Shop --expires-at 2999-01-01`);
  await json(`adjustments add ${id} --amount-micros -5 --reason Sorry`);
  expect(await run('glossaries', 'show', id, glossary.id)).toMatch(/^year +año$/m);
  expect((await json(`changes --account ${id}`)).data.map(({ details }) => details)).toMatchObject([
    { name: 'A' },
    { glossaryId: glossary.id },
    { outputMicrosPerMillion: '2' },
    { name: 'Shop', expiresAt: '2999-01-01T00:00:00.000Z' },
    { amountMicros: '-5' },
  ]);
}, 120_000);
