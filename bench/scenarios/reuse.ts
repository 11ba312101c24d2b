import assert from 'node:assert/strict';
import type { Client } from '../../test/support/client.js';
import { times, until } from '../../test/support/until.js';
import type { Bench } from '../harness/bench.js';
import { exchange } from '../harness/http.js';
import { inTurns } from '../harness/load.js';
import { figure, goal, median, table } from '../harness/report.js';

const ENTRIES = 1_000_000;
const ROWS_AT_ONCE = 10_000;
const SEGMENTS = 100;
const REQUESTS = 30;

export default async function reuse(bench: Bench) {
  console.log(
    `The time to a 202 for ${SEGMENTS} segments of 200 characters, with no worker running.\n`,
  );
  const fleet = await bench.openFleet();
  const [api] = await Promise.all([fleet.start('api'), fleet.start('worker')]);
  const [plain, regular] = [
    await fleet.customer(api),
    await fleet.customer(api, { memoryDays: 30 }),
  ];
  let sent = 0;
  const fresh = (count: number) => times(count, () => `segment ${sent++} `.padEnd(200, 'of text '));
  const known = fresh(SEGMENTS * REQUESTS);
  await regular.submit({ segments: known, deadlineMs: 300_000 }).expect(200);
  await until(async () => (await fleet.db.count('memory_entries')) === known.length);
  await fleet.stop('worker');

  // Under the same job key, so that every look-up has the whole of them to search.
  for (let rows = known.length; rows < ENTRIES; rows += ROWS_AT_ONCE) {
    await fleet.db.query(
      `INSERT INTO memory_entries (account_id, job_key, segment_key, result, created_at)
       SELECT account_id, job_key, CONCAT(UNHEX(LPAD(HEX(?), 4, '0')), RANDOM_BYTES(14)), result, created_at
       FROM (SELECT * FROM memory_entries LIMIT 100) a, (SELECT 1 FROM memory_entries LIMIT 100) b`,
      [Math.floor((rows / ENTRIES) * 0x10000)],
    );
  }

  const admit = async ({ key }: Client, segments: string[], reused: number) => {
    const headers = { authorization: `Bearer ${key}`, prefer: 'respond-async' };
    const { body, ms } = await exchange(`${api.url}/v1/requests`, { segments }, headers);
    assert.equal(body.counts.done, reused);
    await exchange(`${api.url}/v1/requests/${body.id}/cancel`, {}, headers);
    return ms;
  };
  const slice = (at: number, count: number) => known.slice(at * SEGMENTS, at * SEGMENTS + count);
  const cases = [
    { name: 'no memory', send: () => admit(plain, fresh(SEGMENTS), 0) },
    { name: 'memory, nothing found', send: () => admit(regular, fresh(SEGMENTS), 0) },
    {
      name: 'memory, 97 found',
      send: (at: number) => admit(regular, [...slice(at, 97), ...fresh(3)], 97),
    },
  ];
  const results = await inTurns(cases, bench.options.repeats, async ({ send }) => {
    const waits = [];
    for (let at = 0; at < REQUESTS; at++) waits.push(await send(at));
    return median(waits);
  });
  const ratios = results.map(({ runs }) => median(runs) / median(results[0].runs));
  table(results.map(({ name, runs }, at) => ({ account: name, ms: runs, ratio: ratios[at] })));
  const worst = Math.max(...ratios);
  goal(
    `With ${figure(ENTRIES)} entries, admission takes at most 1.5 × as long`,
    worst <= 1.5,
    `${figure(worst)} ×`,
  );
}
