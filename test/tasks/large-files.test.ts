import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { wordFile } from '../support/office.js';
import { fanfold, FanfoldProcess } from '../support/process.js';
import { times, until } from '../support/until.js';

const fleet = new Fleet();
/** A wide column that is never sent takes the file past the limit, and into several requests. */
const WIDE = 'é'.repeat(10_000);
const ROWS = times(450, (n) => `row ${n}`);
const CLASSIFY = ['in.csv', '--columns', 'text', '--schema', 'schema.json', '-o', 'out.csv'];
const csvOf = (header, line) => [header, ...ROWS.map(line)].join('\r\n');
let api, customer, engine, env, cwd;

const translate = (args) => fanfold(['translate', ...args], env, { cwd });
const put = (name, content) => fs.writeFileSync(join(cwd, name), content);
const read = (name) => fs.readFileSync(join(cwd, name), 'utf8').replaceAll(WIDE, 'WIDE');
const label = ({ text }) => JSON.stringify({ label: text.toUpperCase() });
const fileOf = (rows) => ['text;wide', ...rows.map((row) => `${row};${WIDE}`)].join('\n');
const resultOf = (rows) =>
  ['text;wide;label;error', ...rows.map((row) => `${row};WIDE;${row.toUpperCase()};`)].join('\n');

/** Afterwards, the results that the command has kept are all that is left of the requests. */
const settleAll = () =>
  until(async () => {
    await fleet.expire();
    return (await customer.get('/v1/requests')).body.data.length === 0;
  });

async function crashWhileARowRuns(answer) {
  engine.hold(({ text }) => text === 'row 300');
  const { answer: holding } = engine;
  engine.answer = async (call) => {
    await holding(call);
    return answer(call);
  };
  const killed = new FanfoldProcess(['translate', ...CLASSIFY], env, { cwd });
  const draft = join(cwd, '.out.csv.part');
  await until(() => engine.calls.length === ROWS.length && fs.statSync(draft).size > 0);
  await killed.stop('SIGKILL');
  engine.release();
}

beforeAll(async () => {
  ({ engine } = await fleet.open({ WORKER_CONCURRENCY: '20' }));
  api = await fleet.start('all');
  const micro = { inputMicrosPerMillion: 1e6, outputMicrosPerMillion: 0 };
  await fleet.admin(api).call('put', '/v1/admin/prices/test', micro).expect(200);
});
beforeEach(async () => {
  engine.reset();
  cwd = fs.mkdtempSync(join(tmpdir(), 'large-'));
  customer = await fleet.customer(api);
  env = { FANFOLD_URL: api.url, FANFOLD_KEY: customer.key, HOME: cwd };
  put(
    'in.csv',
    csvOf('text;wide', (row) => `${row};${WIDE}`),
  );
  put('schema.json', '{"properties": {"label": {"type": "string"}}}');
});
afterAll(() => fleet.close());

it('answers each row once, through a kill -9 and a row that fails', async () => {
  await crashWhileARowRuns((call) => (call.text === 'row 7' ? { status: 400 } : label(call)));
  expect(fs.existsSync(join(cwd, 'out.csv'))).toBe(false);

  const partial = await translate(CLASSIFY);
  expect(partial).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('line 9: engine_refused'),
  });
  expect(read('out.csv')).toMatch(/^row 7;WIDE;;engine_refused: /m);

  await settleAll();
  engine.answer = label;
  expect(await translate(CLASSIFY)).toMatchObject({ code: 0, stderr: 'Cost: 0.000005 USD\n' });
  expect(read('out.csv')).toBe(
    csvOf('text;wide;label;error', (row) => `${row};WIDE;${row.toUpperCase()};`),
  );
  expect((await customer.usage()).inputCharacters).toBe(ROWS.join('').length);
  expect(fs.readdirSync(join(cwd, '.cache/fanfold/unfinished'))).toEqual([]);
});

it('pays only for the new rows of a file that is edited and sorted after a crash', async () => {
  await crashWhileARowRuns(label);
  const edited = ['added', ...ROWS.with(7, 'changed').slice(3)].sort();
  put('in.csv', fileOf(edited));
  expect(await translate(CLASSIFY)).toMatchObject({ code: 0, stderr: 'Cost: 0.000012 USD\n' });
  expect(read('out.csv')).toBe(resultOf(edited));
  expect(
    engine.calls
      .slice(ROWS.length)
      .map(({ text }) => text)
      .sort(),
  ).toEqual(['added', 'changed']);
});

it('keeps the finished rows of a request that was cut off, after the server has dropped it', async () => {
  put('in.csv', fileOf(ROWS));
  engine.answer = label;
  expect((await translate([...CLASSIFY, '--max-amount-micros', '1500'])).code).toBe(1);
  await settleAll();

  const left = ROWS.join('').length - (await customer.usage()).inputCharacters;
  expect((await translate([...CLASSIFY, '--estimate'])).stderr).toContain(`0.00${left} USD`);
  expect((await translate(CLASSIFY)).code).toBe(0);
  expect(read('out.csv')).toBe(resultOf(ROWS));
  await settleAll();
  expect((await customer.usage()).inputCharacters).toBe(ROWS.join('').length);
});

it('translates a large file in a legacy charset in place', async () => {
  const rows = ROWS.slice(0, 110);
  const text = (cell) => ['text\twide', ...rows.map((row) => `${cell(row)}\t${WIDE}`)].join('\n');
  put('in.tsv', Buffer.from(text(String), 'latin1'));
  const args = ['in.tsv', '--columns', 'text', '--to', 'es', '--charset', 'latin1'];
  const { stdout } = await translate(args);
  expect(stdout === `\ufeff${text((row) => row.toUpperCase())}`).toBe(true);
});

it('holds the whole file to a limit in money', async () => {
  engine.answer = label;
  // The first request costs less than this.
  expect((await translate([...CLASSIFY, '--max-amount-micros', '1500'])).code).toBe(1);
  const spent = Number((await customer.usage()).amountMicros);
  expect([spent > 1490, spent <= 1500]).toEqual([true, true]);
  expect(read('out.csv')).toMatch(/row 449;WIDE;;budget$/);
});

it('sends nothing of a file whose last row is broken', async () => {
  fs.appendFileSync(join(cwd, 'in.csv'), '\r\na;b;c');
  const { code, stderr } = await translate(CLASSIFY);
  expect([code, engine.calls.length]).toEqual([1, 0]);
  expect(stderr).toContain('Line 452 has more cells');
});

it('gives one text for a Word file, and nothing until it is whole', async () => {
  put('report.docx', wordFile(['One.', 'Two.']));
  const args = ['report.docx', '--instruction', 'Note.', '--reduce', 'Sum up.', '-d', 'out'];
  engine.answer = ({ instruction }) => (instruction === 'Note.' ? 'notes' : { status: 400 });
  expect(await translate(args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The answers are not combined'),
  });
  expect(fs.existsSync(join(cwd, 'out'))).toBe(false);

  engine.answer = ({ text }) => `Summary of ${text}`;
  expect((await translate(args)).code).toBe(0);
  expect(read('out/report.result.txt')).toBe('Summary of notes');
  expect(engine.calls.map(({ text }) => text)).toEqual(['One.\n\nTwo.', 'notes', 'notes']);
});
