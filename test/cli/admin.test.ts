import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, jest } from '@jest/globals';
import { Client } from '../support/client.js';
import { Fleet } from '../support/fleet.js';
import { fanfold, FanfoldProcess, THIS_CHECKOUT } from '../support/process.js';
import { fillLedger } from './fill-ledger.js';

// A test starts up to five commands, which is slow on a loaded machine.
jest.setTimeout(180_000);

const NOBODY = '00000000-0000-7000-8000-000000000000';
const fleet = new Fleet();
let beforeMigrating, migrating, api, admin, large, small;

const run = (line, env) => fanfold(line.split(' '), { ...fleet.env, ...env });
const route = async (path) => (await admin.get(`/v1/admin/${path}`).expect(200)).body;

async function output(line) {
  const { code, stdout, stderr } = await run(line);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

const json = async (line) => JSON.parse(await output(`${line} --json`));

beforeAll(async () => {
  await fleet.open();
  beforeMigrating = await run('accounts list', { MIGRATE_ON_START: 'true' });
  migrating = await run('migrate --json', { MIGRATE_ON_START: 'false' });
  api = await fleet.start('api', { MIGRATE_ON_START: 'false' });
  admin = fleet.admin(api);
  [large, small] = [await fleet.customer(api), await fleet.customer(api)];
  const query = (sql, parameters) => fleet.db.query(sql, parameters);
  await fillLedger(query, large, 4000, 100);
  await fillLedger(query, small, 3, 100);
});

afterAll(() => fleet.close());

it('migrates only in migrate, whatever MIGRATE_ON_START says', () => {
  expect(beforeMigrating).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/schema is older.*"fanfold migrate"/),
  });
  expect(migrating.code).toBe(0);
  expect(JSON.parse(migrating.stdout).migrations).toContain('FirstSchema1798156800000');
});

it('creates, changes and suspends an account, and prints what the routes do', async () => {
  const account = await json('accounts create 2027 --monthly-character-limit 500');
  expect(account).toEqual(await route(`accounts/${account.id}`));
  expect(account).toMatchObject({ name: '2027', monthlyCharacterLimit: 500 });

  await Promise.all([
    output(`accounts change ${account.id} --monthly-character-limit none --requests-per-minute 9`),
    output(`accounts suspend ${account.id}`),
  ]);
  const changed = { ...account, monthlyCharacterLimit: null, requestsPerMinute: 9 };
  expect(await json(`accounts show ${account.id}`)).toEqual({ ...changed, suspended: true });
  expect(await json(`accounts resume ${account.id}`)).toEqual(changed);
});

it("gives an account's cap with its currency", async () => {
  const printed = await output(
    `accounts change ${small.accountId} --monthly-amount-limit-micros 2500000`,
  );
  expect(printed).toMatch(/^Monthly cap: 2\.50* USD$/m);
});

it('lists accounts past one page, in columns, with control characters made harmless', async () => {
  await admin.post('/v1/admin/accounts', { name: 'A\x1b[2J\n\x9b\u202e語' }).expect(201);
  await fleet.db.query(
    `INSERT INTO accounts (id, name, suspended, created_at)
     SELECT request_id, 'Filler', 0, settled_at FROM metering_records WHERE sequence > 3000`,
  );
  const [header, ...rows] = (await output('accounts list')).trimEnd().split('\n');
  expect(rows).toHaveLength(await fleet.db.count('accounts'));
  expect(rows.map((row) => row.slice(header.indexOf('NAME')))).toEqual(
    expect.arrayContaining(['Filler', 'A\\u001b[2J\\u000a\\u009b\\u202e語']),
  );
});

it('issues a key that works until it is revoked', async () => {
  const { id, key } = await json(`keys create ${small.accountId}`);
  const caller = new Client(api.url, key);
  await caller.get('/v1/usage').expect(200);
  await output(`keys revoke ${small.accountId} ${id}`);
  await caller.get('/v1/usage').expect(401);
  expect(await json(`keys list ${small.accountId}`)).toEqual(
    await route(`accounts/${small.accountId}/keys`),
  );
});

it('sets and lists prices, in one currency only', async () => {
  const set = 'prices set test --input-micros-per-million 20500000 --output-micros-per-million 7';
  expect((await output(set)).split('\n')).toEqual([
    'ENGINE  INPUT/MILLION  OUTPUT/MILLION  CURRENCY',
    'test    20.500000      0.000007        USD',
    '',
  ]);
  const inEuros = await run(set, { CURRENCY: 'EUR' });
  expect(inEuros).toMatchObject({ code: 1, stderr: expect.stringContaining('prices in USD') });
  const list = await json('prices list');
  expect(list).toEqual(await route('prices'));
  expect(list.data).toMatchObject([{ engine: 'test', currency: 'USD' }]);
});

it('shows usage for a month or a period, and whether it is final', async () => {
  const [month, period] = await Promise.all([
    output(`usage --month 2024-02 --account ${small.accountId}`),
    json('usage --from 2024-01-30 --to 2999-01-01'),
  ]);
  expect(month.split('\n').slice(0, 2)).toEqual([
    'FROM        BEFORE      FINAL  REQUESTS  INPUT  OUTPUT  USD',
    '2024-02-01  2024-03-01  yes    3         300    330     0.006000',
  ]);
  expect(month).toContain(small.keyId);
  expect(period).toEqual(await route('usage?from=2024-01-30&to=2999-01-01'));
  expect(period).toMatchObject({ requests: 1103, final: false });
});

it('exports a month as the CSV of the route, and an account as its JSON', async () => {
  const [csv, page] = await Promise.all([
    output('export --month 2024-01'),
    json(`export --account ${small.accountId} --after 4001`),
  ]);
  const path = '/v1/admin/metering-records?from=2024-01-01&to=2024-02-01';
  expect(csv).toBe((await admin.get(path).accept('text/csv').expect(200)).text);
  expect(csv.trimEnd().split('\r\n')).toHaveLength(1 + 3100);
  expect(page).toEqual(await route(`metering-records?accountId=${small.accountId}&after=4001`));
  expect(page.data).toHaveLength(2);
});

it('ends an export quietly when its reader goes away', async () => {
  const command = new FanfoldProcess(['export'], fleet.env);
  command.child.stdout.once('data', () => command.child.stdout.destroy());
  expect([await command.exited, command.stderr]).toEqual([0, '']);
});

it.each([
  ['accounts create A --requests-per-minute 0', 2, /requestsPerMinute must be a whole number/],
  ['usage --month 2024-13', 2, /--month must be a month/],
  ['usage --month 2024-01 --from 2024-01-02', 2, /cannot be used with/],
  ['keys create', 2, /missing required argument/],
  ['bill', 2, /unknown command/],
  [`export --account ${NOBODY}`, 1, /There is no account/],
])('refuses "%s" with exit code %d', async (line, code, message) => {
  expect(await run(line)).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
});

it('says where it looked when there is no database', async () => {
  const DATA_DIR = mkdtempSync(join(tmpdir(), 'data-'));
  const { code, stderr } = await fanfold(['audit'], { DATA_DIR });
  expect([code, stderr]).toEqual([1, expect.stringMatching(`DATABASE_URL.*${DATA_DIR}`)]);
});

it('prints help without loading a library other than its parser and the check of Node', async () => {
  const { code, stdout, stderr } = await fanfold(
    ['--help'],
    { NODE_DEBUG: 'esm' },
    { root: THIS_CHECKOUT },
  );
  expect(code).toBe(0);
  expect(stdout).toMatch(/translate[^]*migrate[^]*accounts[^]*keys[^]*prices[^]*usage[^]*audit/);
  expect(new Set(stderr.match(/(?<=Storing file:.*node_modules\/)[^/]+/g))).toEqual(
    new Set(['commander', 'semver']),
  );
});
