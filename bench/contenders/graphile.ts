// A job for each segment, with the batching that graphile-worker's manual advises for speed. Jobs
// return nothing, so the worker saves results to a table and notifies the endpoint of how many.
import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { run, runMigrations, type Task } from 'graphile-worker';
import pg from 'pg';
import type { Submit } from './peer-process.js';
import work from './work.js';

interface Result {
  request: string;
  index: number;
  text: string;
}

type Segment = Result & Parameters<typeof work>[0];

/** The library's `addJobs` calls the same function, but has every job sent back. */
const ADD_JOBS = {
  name: 'add',
  text: `SELECT count(*) FROM graphile_worker.add_jobs(ARRAY(
    SELECT ('segment', payload, NULL, NULL, NULL, NULL, NULL, NULL)::graphile_worker.job_spec
    FROM json_array_elements($1) AS payload))`,
};
const SAVE_RESULTS = {
  name: 'save',
  text: `WITH saved AS (
    INSERT INTO results SELECT * FROM json_populate_recordset(NULL::results, $1)
    ON CONFLICT DO NOTHING RETURNING request)
  SELECT pg_notify('saved', request || ' ' || count(*)) FROM saved GROUP BY request`,
};
const TAKE_RESULTS = {
  name: 'take',
  text: 'DELETE FROM results WHERE request = $1 RETURNING index, text',
};

export async function startApi(connectionString: string): Promise<Submit> {
  await runMigrations({ connectionString });
  const pool = new pg.Pool({ connectionString, idleTimeoutMillis: 0 });
  await pool.query(
    'CREATE TABLE results (request uuid, index int, text text, PRIMARY KEY (request, index))',
  );
  const waiters = new Map<string, { missing: number; wake: () => void }>();
  const listener = await pool.connect();
  listener.on('notification', ({ payload }) => {
    const [request, count] = payload!.split(' ');
    const waiter = waiters.get(request)!;
    waiter.missing -= Number(count);
    if (waiter.missing === 0) waiter.wake();
  });
  await listener.query('LISTEN saved');

  return async ({ segments, params }) => {
    const request = randomUUID();
    const saved = new Promise<void>((wake) =>
      waiters.set(request, { missing: segments.length, wake }),
    );
    const jobs = segments.map((text, index) => ({ request, index, text, params }));
    await pool.query(ADD_JOBS, [JSON.stringify(jobs)]);
    await saved;
    waiters.delete(request);
    const { rows } = await pool.query<Result>(TAKE_RESULTS, [request]);
    return rows.sort((a, b) => a.index - b.index).map(({ text }) => text);
  };
}

export async function startWorker(connectionString: string, concurrentJobs: number) {
  const save = saveInGroups(new pg.Pool({ connectionString, idleTimeoutMillis: 0 }));
  const segment: Task = async (payload) => {
    const { request, index, text, params } = payload as Segment;
    // A job that ended before its result was saved could be lost in a crash.
    await save({ request, index, text: (await work({ text, params })).text });
  };
  await run({
    taskList: { segment },
    noHandleSignals: true,
    preset: {
      worker: {
        connectionString,
        concurrentJobs,
        localQueue: { size: 500 },
        completeJobBatchDelay: 0,
        failJobBatchDelay: 0,
      },
    },
  });
}

/** The results of one turn of the event loop share a statement. */
function saveInGroups(pool: pg.Pool) {
  const group: Result[] = [];
  let saved: Promise<unknown>;
  return (result: Result) => {
    if (group.push(result) === 1) {
      saved = nextTurn().then(() => pool.query(SAVE_RESULTS, [JSON.stringify(group.splice(0))]));
    }
    return saved;
  };
}
