import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { TestServer } from '../support/server.js';
import { until } from '../support/until.js';

// A server of its own, to stop and kill, with defaults and clocks that must change nothing.
const server = new TestServer({
  args: [
    '--default-time-zone=+09:30',
    '--sql-mode=NO_BACKSLASH_ESCAPES,ANSI_QUOTES',
    '--character-set-server=latin1',
    '--collation-server=latin1_swedish_ci',
    '--log-bin',
    '--server-id=1',
    '--binlog-format=ROW',
  ],
});
const clockOffBy = (hours) => {
  const code = `const R=Date,d=${hours}*36e5;globalThis.Date=new Proxy(R,{
    construct:(_,a)=>new R(...a.length?a:[R.now()+d]),get:(_,k)=>k=='now'?()=>R.now()+d:R[k]})`;
  return `--import=data:text/javascript;base64,${btoa(code)}`;
};
const fleet = new Fleet();
let api, engine;

beforeAll(async () => {
  await server.start();
  ({ engine } = await fleet.open({ LEASE_MS: '1000' }, server.url));
  // The privileges that the manual asks for. Without SUPER, read_only binds it.
  await fleet.db.query("CREATE USER app@'127.0.0.1' IDENTIFIED BY 'secret'");
  await fleet.db.query(
    `GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, REFERENCES
     ON ${fleet.db.name}.* TO app@'127.0.0.1'`,
  );
  fleet.env.DATABASE_URL = fleet.db.url.replace(/\/\/.*@/, '//app:secret@');
  [api] = await Promise.all([
    fleet.start('api', { TZ: 'Pacific/Kiritimati', NODE_OPTIONS: clockOffBy(-1000) }),
    fleet.start('worker', { TZ: 'America/Los_Angeles', NODE_OPTIONS: clockOffBy(5) }),
    fleet.start('settler', { TZ: 'Asia/Kathmandu', NODE_OPTIONS: clockOffBy(1000) }),
  ]);
}, 120_000);
afterEach(() => engine.reset());
afterAll(async () => {
  await fleet.close();
  await server.remove();
});

it("takes its times from the database's UTC clock, and keeps text as text", async () => {
  const customer = await fleet.customer(api);
  const { body } = await customer.wait({ segments: ['\\\'); -- "😀\n'] });
  expect(body.segments[0].result).toBe('\\\'); -- "😀\n');
  const record = await fleet.settled(customer, body.id);

  const secondsAhead = (time) => (Date.parse(time) - Date.now()) / 1000;
  for (const time of [body.createdAt, record.requestedAt, record.settledAt]) {
    expect(Math.abs(secondsAhead(time))).toBeLessThan(30);
  }
  expect(Math.abs(secondsAhead(body.expiresAt) - 60)).toBeLessThan(30);
  expect((await customer.usage()).days).toMatchObject([{ date: body.createdAt.slice(0, 10) }]);
});

it.each([
  ['restarts', () => server.stop(), () => server.start()],
  ['is killed', () => server.stop('SIGKILL'), () => server.start()],
  [
    'turns read-only',
    () => fleet.db.query('SET GLOBAL read_only = ON'),
    () => fleet.db.query('SET GLOBAL read_only = OFF'),
  ],
])(
  'keeps finished results, and every role running, when the server %s',
  async (_, breakIt, mendIt) => {
    const customer = await fleet.customer(api);
    engine.hold();
    const waiting = customer.wait({ segments: ['one', 'two'], deadlineMs: 100_000 });
    await until(() => engine.held.length === 2);
    await breakIt();
    engine.resume();

    const refused = await customer.wait({ text: 'refused' });
    expect([refused.status, refused.body.code]).toEqual([503, 'unavailable']);
    await customer.get('/health/ready').expect(503);
    await mendIt();

    const { body } = await waiting;
    expect(body.counts.done).toBe(2);
    expect(engine.calls).toHaveLength(2);
    await fleet.settled(customer, body.id);
    expect(await customer.usage()).toMatchObject({ requests: 1, inputCharacters: 6 });
    await customer.get('/health/ready').expect(200);
    expect(fleet.processes.map(({ running }) => running)).toEqual([true, true, true]);
  },
  120_000,
);

it('refuses to start on a server that logs statements', async () => {
  await fleet.db.query("SET GLOBAL binlog_format = 'STATEMENT'");
  await expect(fleet.start('settler')).rejects.toThrow(
    'fanfold: The database server has binlog_format',
  );
});
