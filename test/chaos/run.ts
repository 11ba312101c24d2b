import { setTimeout as sleep } from 'node:timers/promises';
import { fanfold } from '../support/process.js';
import { until } from '../support/until.js';
import { coverageOf } from './checker/coverage.js';
import { now } from './clock.js';
import { Cluster } from './cluster.js';
import { runEngines } from './engine.js';
import { injectFaults } from './faults.js';
import { Load } from './load.js';
import { PLAN_PRICES, PRICES, SETTINGS, CANARY } from './settings.js';
import { lacking } from './summary.js';

/** Several times the longest deadline, engine call and retention together. */
const SETTLE_MS = 60_000;

/** A short run is mostly outages, so its load goes on for a while if it has done too little. */
const SHORT_RUN_MINUTES = 1;
const EXTRA_SECONDS = 150;

const LEDGER = `SELECT sequence, request_id AS requestId, account_id AS accountId, engine, outcome,
    total_segments AS totalSegments, billed_segments AS billedSegments,
    input_characters AS inputCharacters, output_characters AS outputCharacters,
    reused_characters AS reusedCharacters,
    input_tokens AS inputTokens, output_tokens AS outputTokens,
    CAST(input_micros_per_million AS CHAR) AS inputMicrosPerMillion,
    CAST(output_micros_per_million AS CHAR) AS outputMicrosPerMillion,
    CAST(input_micros_per_million_tokens AS CHAR) AS inputMicrosPerMillionTokens,
    CAST(output_micros_per_million_tokens AS CHAR) AS outputMicrosPerMillionTokens,
    CAST(amount_micros AS CHAR) AS amountMicros, CAST(waived_micros AS CHAR) AS waivedMicros,
    requested_at AS requestedAt
  FROM metering_records ORDER BY sequence`;

const COUNTERS = `SELECT SUM(characters) AS quotaUsed, SUM(stored_bytes) - (
      SELECT SUM(LENGTH(bytes)) FROM glossary_parts JOIN glossaries g ON g.id = glossary_id
      WHERE g.account_id = ?) AS requestBytes
  FROM account_months WHERE account_id = ?`;

/** Runs the load and the faults, lets everything settle, and resolves to the checker's facts. */
export async function run({ seed, minutes, marginMs }) {
  console.log('Starting a source, a replica, 2 API nodes, 3 workers and 2 settlers.');
  const cluster = await new Cluster().open();
  const load = new Load(cluster, seed, marginMs);
  const calls = runEngines(cluster.engines, seed, (submission) => load.called(submission));
  await load.openAccounts(minutes);

  console.log(`Injecting faults under load for ${minutes} min.`);
  const faults = injectFaults(cluster, calls, seed, minutes * 60_000);
  const seenSoFar = async () => ({
    ...load.facts,
    calls,
    faults: await faults,
    ledger: load.followed,
  });
  await load.runUntil(faults.then(() => minutes <= SHORT_RUN_MINUTES && untilCovered(seenSoFar)));

  console.log('Waiting for settlement.');
  const settled = await readAfterSettlement(cluster.fleet.db, load);
  await awaitDeliveries(cluster.fleet.db);
  await Promise.all(cluster.supervisors.map((supervisor) => supervisor.stop('SIGTERM')));
  const audit = await fanfold(['audit'], { DATABASE_URL: cluster.fleet.db.url });
  await cluster.stopServer('SIGKILL');
  await cluster.stopServer('SIGKILL', cluster.servers.replica);

  return {
    rules: {
      prices: PRICES,
      planPrices: PLAN_PRICES,
      maxAttempts: SETTINGS.MAX_ATTEMPTS,
      overheadFactor: SETTINGS.OVERHEAD_FACTOR,
      hedgePercent: SETTINGS.ENGINE_TEST_HEDGE_PERCENT,
      retentionMs: SETTINGS.RETENTION_MS,
      canary: CANARY,
      marginMs,
    },
    ...load.facts,
    calls,
    faults: await faults,
    processes: cluster.supervisors.flatMap(({ history }) => history),
    serverLog: cluster.serverLog,
    audit: { exit: audit.code, output: audit.stdout + audit.stderr },
    ...settled,
  };
}

async function untilCovered(seenSoFar) {
  for (let seconds = 0; seconds < EXTRA_SECONDS; seconds++) {
    if (lacking(coverageOf(await seenSoFar())).length === 0) return;
    await sleep(1000);
  }
}

/** It gives up quietly, since the checker names the events that never came. */
async function awaitDeliveries(db) {
  const pending = () => db.query("SELECT 1 FROM webhook_events WHERE status = 'pending' LIMIT 1");
  const giveUpAt = now() + SETTLE_MS;
  while (now() < giveUpAt && (await pending()).length > 0) await sleep(250);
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
      const [counters] = await db.query(COUNTERS, [account.id, account.id]);
      const usage = await until(() => load.usageOf(account.id));
      const [quotaUsed, requestBytes] = [counters.quotaUsed, counters.requestBytes].map(Number);
      accounts.push({ ...account, usage, quotaUsed, requestBytes });
    }
    const leftovers = await countWork();
    const unchanged =
      leftovers.requests === 0 && (await db.count('metering_records')) === ledger.length;
    if (unchanged || late) {
      const dated = ledger.map((row) => ({ ...row, requestedAt: row.requestedAt.toISOString() }));
      const months = new Set(
        [dated[0].requestedAt, new Date().toISOString()].map((time) => time.slice(0, 7)),
      );
      return {
        ledger: dated,
        accounts,
        leftovers,
        spenders: await load.spenders.withQuotas(),
        statements: await load.regulars.statements(months),
      };
    }
  }
}
