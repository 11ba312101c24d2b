import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { fillLedger } from '../../test/cli/fill-ledger.js';
import { releasedCheckout } from '../../test/released/checkout.js';
import type { Fleet } from '../../test/support/fleet.js';
import { fanfold as command, type FanfoldProcess } from '../../test/support/process.js';
import { until } from '../../test/support/until.js';
import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { figure, goal, table } from '../harness/report.js';
import { SteadyCallers } from '../harness/steady-callers.js';

/** A stretch of the upgrade, by `performance.now()`. */
interface Step {
  name: string;
  from: number;
  to: number;
}

const RECORDS_A_DAY = 10_000;
/** Between leaving the rotation and SIGTERM, as the API's preStop in deploy/kubernetes. */
const PRE_STOP_MS = 5000;
/** The lock that src/database holds while it migrates. */
const MIGRATION_LOCK = "CONCAT('fanfold:', LEFT(SHA2(DATABASE(), 256), 32))";
/** Short enough that both settlers have work, and long enough that a stalled node still answers. */
const RETENTION_MS = 10_000;
const WATCH_MS = 10;

export default async function upgrade(bench: Bench) {
  const { records, seconds } = bench.options;
  console.log(`A rolling upgrade from the release, on a ledger of ${figure(records)} records.`);
  console.log(`${SteadyCallers.DESCRIPTION}\n`);
  const fanfold = await Fanfold.open(bench, {
    root: await releasedCheckout(),
    env: { RETENTION_MS },
  });
  const { fleet } = fanfold;
  await Promise.all([fanfold.start('api'), fanfold.start('worker')]);
  const owner = await fleet.customer(fanfold.api);
  await fillLedger(fleet.db.query.bind(fleet.db), owner, records, RECORDS_A_DAY);
  const inRole = (role: string) =>
    fleet.processes.filter((one) => one.role === role) as FanfoldProcess[];
  const released = ['settler', 'worker', 'api'].flatMap(inRole);

  const steps: Step[] = [];
  const step = async (name: string, action: () => Promise<unknown>) => {
    const from = performance.now();
    await action();
    steps.push({ name, from, to: performance.now() });
  };
  const callers = new SteadyCallers(fanfold, inRole('api'));
  try {
    await step('before', () => sleep(seconds * 1000));
    await step('fanfold migrate, in all', async () => steps.push(...(await migrate(fleet))));
    fanfold.root = undefined;
    for (const old of released) {
      await step(`replace one ${old.role}`, () => replace(fanfold, callers.rotation, old));
    }
    await step('after', () => sleep(seconds * 1000));
  } finally {
    await callers.stop();
  }

  const { replies, failures } = callers;
  table(
    steps.map(({ name, from, to }) => {
      const during = (call: { sentAt: number; answeredAt: number }) =>
        call.sentAt < to && call.answeredAt > from;
      const open = replies.filter(during);
      const slowest = open.length > 0 ? Math.max(...open.map(({ ms }) => ms)) : '';
      return {
        step: name,
        ms: to - from,
        answers: open.length,
        failed: failures.filter(during).length,
        'slowest answer, ms': slowest,
      };
    }),
  );
  for (const { reason } of failures.slice(0, 10)) console.log(reason);
  goal(
    'no failed or partial request',
    failures.length === 0,
    `${failures.length} of ${callers.sent}`,
  );

  await until(async () => (await fleet.db.count('requests')) === 0, 300_000);
  const wrong = await countWrongBills(fleet, callers, records);
  goal('the ledger equals what the callers got', wrong === 0, `${wrong} wrong bills`);
  const audit = await command(['audit'], fleet.env);
  goal('a clean audit', audit.code === 0, (audit.stdout + audit.stderr).trim());
}

/** The new process serves before the old one stops. */
async function replace(fanfold: Fanfold, rotation: FanfoldProcess[], old: FanfoldProcess) {
  const next = await fanfold.start(old.role);
  if (old.role === 'api') {
    rotation[rotation.indexOf(old)] = next;
    await sleep(PRE_STOP_MS);
  }
  assert.equal(await old.stop(), 0, old.output);
}

/** Runs `fanfold migrate`. It logs only at its end, so each migration is timed from outside. */
async function migrate(fleet: Fleet) {
  const session = await fleet.db.begin();
  const look = async () => {
    const rows = await session.query(
      `SELECT name, IS_USED_LOCK(${MIGRATION_LOCK}) AS holder FROM migrations ORDER BY id`,
    );
    await session.commit();
    return rows;
  };
  const applied = (await look()).length;
  const steps: Step[] = [];
  let [from, running, started] = [0, true, false];
  const finished = command(['migrate'], fleet.env).finally(() => (running = false));
  for (let last = false; !last; await sleep(WATCH_MS)) {
    last = !running;
    const rows = await look();
    const now = performance.now();
    if (!started) from = now;
    started ||= rows[0].holder !== null;
    for (const { name } of rows.slice(applied + steps.length)) {
      steps.push({ name: `migration ${name.replace(/\d+$/, '')}`, from, to: now });
      from = now;
    }
  }
  const { code, stdout, stderr } = await finished;
  assert.equal(code, 0, stdout + stderr);
  assert(started, 'The migration lock was never seen taken.');
  return steps;
}

/** Counts the answers without exactly their record, and the records without an answer. */
async function countWrongBills({ db }: Fleet, { owed }: SteadyCallers, prefilled: number) {
  const records = await db.query(
    `SELECT request_id AS id, input_characters AS input, output_characters AS output,
       amount_micros AS micros
     FROM metering_records WHERE sequence > ?`,
    [prefilled],
  );
  const unmatched = new Map(owed);
  const strays = records.filter(({ id, input, output, micros }) => {
    const bill = unmatched.get(id);
    unmatched.delete(id);
    return bill?.input !== input || bill?.output !== output || bill?.micros !== micros;
  });
  return strays.length + unmatched.size;
}
