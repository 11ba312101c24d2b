import { setTimeout as sleep } from 'node:timers/promises';
import { fanfold } from '../support/process.js';
import { until } from '../support/until.js';
import { now } from './clock.js';
import { Cluster } from './cluster.js';
import { makeUnreliable } from './engine.js';
import { injectFaults } from './faults.js';
import { Load } from './load.js';
import { PRICE, SETTINGS, CANARY } from './settings.js';

/** Several times the longest deadline, engine call and retention together. */
const SETTLE_MS = 60_000;

const LEDGER = `SELECT sequence, request_id AS requestId, account_id AS accountId, outcome,
    total_segments AS totalSegments, billed_segments AS billedSegments,
    input_characters AS inputCharacters, output_characters AS outputCharacters,
    CAST(input_micros_per_million AS CHAR) AS inputMicrosPerMillion,
    CAST(output_micros_per_million AS CHAR) AS outputMicrosPerMillion,
    CAST(amount_micros AS CHAR) AS amountMicros, requested_at AS requestedAt
  FROM metering_records ORDER BY sequence`;

/** Runs the load and the faults, lets everything settle, and resolves to the checker's facts. */
export async function run({ seed, minutes, marginMs }) {
  console.log('Starting a database, 2 API nodes, 3 workers and 2 settlers.');
  const cluster = await new Cluster().open();
  const calls = makeUnreliable(cluster.fleet.engine, seed);
  const load = new Load(cluster, seed);
  await load.openAccounts(minutes);

  console.log(`Injecting faults under load for ${minutes} min.`);
  const faults = injectFaults(cluster, calls, seed, minutes * 60_000);
  await load.runUntil(faults);

  console.log('Waiting for settlement.');
  const settled = await readAfterSettlement(cluster.fleet.db, load);
  await Promise.all(cluster.supervisors.map((supervisor) => supervisor.stop('SIGTERM')));
  const audit = await fanfold(['audit'], { DATABASE_URL: cluster.fleet.db.url });
  await cluster.stopServer('SIGKILL');

  return {
    rules: { price: PRICE, maxAttempts: SETTINGS.MAX_ATTEMPTS, canary: CANARY, marginMs },
    submissions: load.submissions,
    exchanges: load.client.exchanges,
    followed: load.followed,
    calls,
    faults: await faults,
    processes: cluster.supervisors.flatMap(({ history }) => history),
    serverLog: cluster.serverLog,
    audit: { exit: audit.code, output: audit.stdout + audit.stderr },
    ...settled,
  };
}

/** Reads again if anything changed meanwhile: a send that was hung up on may be admitted late. */
async function readAfterSettlement(db, load) {
  const giveUpAt = now() + SETTLE_MS;
  const countWork = async () => ({
    requests: await db.count('requests'),
    segments: await db.count('segments'),
  });
  for (; ; await sleep(250)) {
    const late = now() > giveUpAt;
    if (!late && (await countWork()).requests > 0) continue;
    const ledger = await db.query(LEDGER);
    await until(() => load.followLedger());
    const accounts = [];
    for (const account of load.accounts) {
      const [{ quotaUsed }] = await db.query(
        'SELECT SUM(characters) AS quotaUsed FROM account_months WHERE account_id = ?',
        [account.id],
      );
      const usage = await until(() => load.usageOf(account.id));
      accounts.push({ ...account, usage, quotaUsed: Number(quotaUsed) });
    }
    const leftovers = await countWork();
    const unchanged =
      leftovers.requests === 0 && (await db.count('metering_records')) === ledger.length;
    if (unchanged || late) {
      const dated = ledger.map((row) => ({ ...row, requestedAt: row.requestedAt.toISOString() }));
      return { ledger: dated, accounts, leftovers };
    }
  }
}
