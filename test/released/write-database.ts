import { Client } from '../support/client.js';
import { Fleet } from '../support/fleet.js';
import { until } from '../support/until.js';
import { avoidMidnight, dump } from './dump.js';

const HOUR_MS = 3_600_000;
const SPANISH = { sourceLang: 'en', targetLang: 'es' };

export const STORED_ENV = {
  ENGINES: 'test,pseudo',
  ENGINE_TEST_SHIELD: 'true',
  CURRENCY: 'EUR',
  RETENTION_MS: HOUR_MS,
  WORKER_CONCURRENCY: 2,
};

/** Upper case, apart from the marks. */
export const shout = ({ text }: { text: string }) =>
  text.toUpperCase().replace(/<\/?X\d+\/?>/g, (mark) => mark.toLowerCase());

const DOCUMENTS = {
  text: { text: 'Hello {name}, see\nhttps://example.com 😀. Café is open.\n', newlines: 'join' },
  html: { format: 'html', text: '<p title="A tip">Press <b>red</b> &amp; go.<img alt=Door></p>' },
  markdown: { format: 'markdown', text: '# Title\n\nA *red* [door] and `code`.\n\n[door]: /d\n' },
  srt: { format: 'srt', text: '1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>Run</i> to\r\nme.\r\n' },
  vtt: {
    format: 'vtt',
    text: 'WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>Go <b>now</b> &amp; see.\n',
  },
  array: {
    text: ['One is. Two are.', '', 'その家は赤いです。その扉は緑です。'],
    maxSegmentCharacters: 10,
    params: { b: 1, a: [{ d: 2, c: 3 }] },
  },
};
const LARGE_LAYOUT = { format: 'html', text: `<!--${'.'.repeat(40_000)}--><p>A <b>big</b> page.` };

/** What a reader of the dump must know, since the database holds only hashes of it. */
export interface Manifest {
  accounts: Record<string, string>;
  keys: Record<string, string>;
  /** By name. A request that has its `fields` here had its name as its Idempotency-Key. */
  requests: Record<string, { id: string; fields?: object }>;
  ledgerCursors: { admin: string; customer: string };
}

/** Has the checkout at `root` fill a database, kills it in the midst of its work, and dumps that. */
export async function writeDatabase(root: string) {
  const fleet = await new Fleet().open({ ...STORED_ENV, LEASE_MS: HOUR_MS });
  try {
    await avoidMidnight(fleet.db);
    const manifest = await fill(fleet, root);
    await fleet.killAll();
    return { manifest, sql: await dump(fleet.db) };
  } finally {
    await fleet.close();
  }
}

async function fill(fleet: Fleet, root: string): Promise<Manifest> {
  const { db, engine } = fleet;
  const api = await fleet.start('api,worker', {}, { root });
  const admin = fleet.admin(api);
  const limits = { monthlyCharacterLimit: 5000, requestsPerMinute: 600 };
  const first = await fleet.customer(api, { name: 'Ünïcode 😀 Ltd', ...limits });
  const suspended = await fleet.customer(api, { name: 'Suspended' });
  const keysPath = `/v1/admin/accounts/${first.accountId}/keys`;
  const acme = new Client(api.url, (await admin.post(keysPath).expect(201)).body.key);
  const requests: Manifest['requests'] = {};

  engine.hold(({ text }) => text.startsWith('Slow'));
  const answerOrHold = engine.answer;
  engine.answer = (call) => {
    if (call.text === 'Refused.') return { status: 400 };
    if (call.text === 'Busy.') return { status: 503, headers: { 'Retry-After': '3600' } };
    return call.text.startsWith('Slow') ? answerOrHold(call) : shout(call);
  };

  const setPrice = (name: string, inputMicrosPerMillion: string) =>
    admin
      .call('put', `/v1/admin/prices/${name}`, {
        inputMicrosPerMillion,
        outputMicrosPerMillion: '1500001',
      })
      .expect(200);

  async function send(name: string, given: object, headers = {}) {
    const fields = { engine: 'test', ...SPANISH, ...given };
    const { body } = await acme.wait(fields, { 'Idempotency-Key': name, ...headers });
    requests[name] = { id: body.id, fields };
    return body.id;
  }
  const enqueue = (name: string, given: object) =>
    send(name, { deadlineMs: HOUR_MS, ...given }, { Prefer: 'respond-async' });

  async function closeOneOfEach(state: string) {
    const segments = ['Quick.', 'Slow one.', 'Slow two.', 'Never started.'];
    await send(`${state} whole`, DOCUMENTS.html);
    await send(`${state} failed`, { text: 'Fine.\nRefused.', fallback: 'source' });
    await send(`${state} partial`, { segments, deadlineMs: 1500 });
    engine.release();
    const id = await enqueue(`${state} cancelled`, { segments });
    await until(() => engine.held.length === 2);
    await acme.post(`/v1/requests/${id}/cancel`).expect(200);
    engine.release();
    const call = { api_key: acme.key, source: 'en', target: 'es' };
    await acme.post('/translate', { ...call, q: 'Delivered.' }).expect(200);
    await acme.post('/translate', { ...call, q: 'Not delivered.\nRefused.' }).expect(500);
    await until(async () => (await db.count('requests WHERE NOT swept')) === 0);
  }

  await setPrice('test', '20000000');
  await setPrice('pseudo', '7');
  for (const client of [first, suspended]) {
    await client
      .submit({ text: 'Early.', sourceLang: 'en', targetLang: 'en-XA', engine: 'pseudo' })
      .expect(200);
  }
  await closeOneOfEach('settled');
  const settler = await fleet.start('settler', {}, { root });
  await fleet.expire();
  await until(async () => (await db.count('requests')) === 0);
  await settler.stop();

  await admin.call('delete', `${keysPath}/${first.keyId}`).expect(204);
  await admin
    .call('patch', `/v1/admin/accounts/${suspended.accountId}`, { suspended: true })
    .expect(200);
  await setPrice('test', '30000000');
  await closeOneOfEach('closed');

  // "Busy." pauses the engine, so that all later segments stay pending.
  await enqueue('active mixed', { segments: ['Quick.', 'Slow.', 'Busy.', 'Pending.'] });
  await until(() => db.count("segments WHERE source = 'Busy.' AND finished_at IS NOT NULL"));
  for (const [name, fields] of Object.entries(DOCUMENTS)) await enqueue(`active ${name}`, fields);
  const large = { engine: 'test', deadlineMs: HOUR_MS, ...LARGE_LAYOUT };
  requests['active large layout'] = { id: await acme.enqueue(large) };
  await setPrice('test', '40000000');

  // The sweep that follows this cancel waits for the lock until its process is killed.
  const unswept = await enqueue('closed unswept', { segments: ['Not swept.'] });
  await (await db.begin()).query('SELECT * FROM account_months FOR UPDATE');
  await acme.post(`/v1/requests/${unswept}/cancel`).expect(200);

  const cursor = async (client: Client, path: string) =>
    (await client.get(`${path}/metering-records?limit=5`).expect(200)).body.nextCursor;
  return {
    accounts: { acme: first.accountId, suspended: suspended.accountId },
    keys: { live: acme.key, revoked: first.key, suspended: suspended.key },
    requests,
    ledgerCursors: { admin: await cursor(admin, '/v1/admin'), customer: await cursor(acme, '/v1') },
  };
}
