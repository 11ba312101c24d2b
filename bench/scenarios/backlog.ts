import assert from 'node:assert/strict';
import type { TestDatabase } from '../../test/support/database.js';
import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { ask, inTurns, load, SEGMENTS } from '../harness/load.js';
import { cpuTable, figure, goal, median, pluck, table } from '../harness/report.js';

const ROWS = 1_000_000;
const REQUESTS_A_STATEMENT = 500;

export default async function backlog(bench: Bench) {
  const { repeats, seconds } = bench.options;
  console.log('The load of throughput, with the settler stopped on both sides.\n');
  const none = await Fanfold.open(bench, { settler: false });
  const full = await Fanfold.open(bench, { settler: false });
  [none.name, full.name] = ['none at the start', `${figure(ROWS)} at the start`];
  await fill(full);
  const results = await inTurns([none, full], repeats, async (one) => {
    if (one === none) await empty(none.fleet.db);
    return load(one, { seconds });
  });

  table(
    results.map(({ name, runs }) => ({
      'unsettled rows': name,
      'segments a second': pluck(runs, 'rate'),
    })),
  );
  cpuTable(results);
  const [without, behind] = results.map(({ runs }) => median(pluck(runs, 'rate')));
  const ratio = behind / without;
  goal('at least 0.8 × the throughput with none', ratio >= 0.8, `${figure(ratio)} ×`);
}

async function empty(db: TestDatabase) {
  const session = await db.begin();
  await session.query('SET foreign_key_checks = 0');
  for (const name of ['segments', 'requests']) await session.query(`TRUNCATE ${name}`);
}

/** Copies one real, finished request, under ids that sort before those of new ones. */
async function fill(fanfold: Fanfold) {
  const { db } = fanfold.fleet;
  await ask(fanfold);
  const id = "CONCAT('00000000-0000-7000-8000-', LPAD(n, 12, '0'))";
  const copyRequest = await copier(db, 'requests', { id });
  const copySegments = await copier(db, 'segments', { request_id: id });
  for (let first = 0; first < ROWS / SEGMENTS; first += REQUESTS_A_STATEMENT) {
    await copyRequest(first);
    await copySegments(first);
  }
  assert.equal(await db.count("segments WHERE status = 'done'"), ROWS + SEGMENTS);
}

async function copier(db: TestDatabase, name: string, changed: Record<string, string>) {
  await db.query(`CREATE TABLE model_${name} AS SELECT * FROM ${name}`);
  const columns = pluck(await db.query(`SHOW COLUMNS FROM ${name}`), 'Field');
  const values = columns.map((column) => changed[column] ?? `model.${column}`);
  return (first: number) =>
    db.query(
      `INSERT INTO ${name}
       WITH RECURSIVE copies (n) AS (SELECT ? UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < ?)
       SELECT ${values} FROM copies, model_${name} model ORDER BY 1, 2`,
      [first, first + REQUESTS_A_STATEMENT],
    );
}
