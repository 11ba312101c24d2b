import type { Response } from 'supertest';
import { Client } from '../support/client.js';
import { Fleet } from '../support/fleet.js';
import { fanfold } from '../support/process.js';
import { until } from '../support/until.js';
import { openApiFacts } from './openapi-facts.js';

/** Short statements, by subject. A later release may add to them, and may drop none. */
type Facts = Record<string, string[]>;

const FILE_TYPES = ['text/plain', 'text/html', 'text/markdown', 'application/x-subrip', 'text/vtt'];
const HEADERS = ['location', 'retry-after', 'www-authenticate'];

/** Runs the checkout at `root`, and notes what a program could rely on. */
export async function interfaceFacts(root?: string) {
  // The failures that the engine is made to give would use up a small quota's overhead.
  const env = { ENGINE_TEST_PAIRS: 'en:es', MAX_BACKLOG: 2, OVERHEAD_FACTOR: 1000 };
  const fleet = await new Fleet().open(env);
  try {
    const api = await fleet.start('all', {}, { root });
    const admin = fleet.admin(api);
    const { facts, required } = openApiFacts((await admin.get('/openapi.json')).body);
    return {
      documented: distinct(facts),
      required,
      answers: distinct(await answerFacts(fleet, api)),
      metrics: distinct(metricFacts((await admin.get('/metrics')).text)),
      commands: distinct(await helpFacts([], root)),
      output: distinct(await outputFacts(fleet, root)),
    };
  } finally {
    await fleet.close();
  }
}

function distinct(facts: Facts): Facts {
  return Object.fromEntries(Object.entries(facts).map(([name, all]) => [name, [...new Set(all)]]));
}

/** Real calls, since the OpenAPI document leaves out some answers, and could be wrong. */
async function answerFacts(fleet: Fleet, api: { url: string }) {
  const facts: Facts = {};
  async function note(name: string, call: PromiseLike<Response>) {
    const reply = await call;
    facts[name] = [...replyFacts(reply)];
    return reply.body;
  }
  const admin = fleet.admin(api);
  const client = await fleet.customer(api, { monthlyCharacterLimit: 1000 });
  const options = {
    ...{ sourceLang: 'en', targetLang: 'es', engine: 'test', deadlineMs: 20_000 },
    ...{ maxSegmentCharacters: 100, newlines: 'join', fallback: 'source' },
  };
  const fields = { ...options, format: 'text', params: {}, text: 'Hello.' };

  const price = { inputMicrosPerMillion: '1000000', outputMicrosPerMillion: '0' };
  await note('set a price', admin.call('put', '/v1/admin/prices/test', price));
  const { id } = await note('submit', client.wait(fields, { 'Idempotency-Key': 'a' }));
  await note('reuse a key', client.wait({ ...fields, text: 'Bye.' }, { 'Idempotency-Key': 'a' }));
  await note('stream', client.wait(fields, { Accept: 'text/event-stream' }));
  for (const type of FILE_TYPES) {
    const file = `${type === 'text/vtt' ? 'WEBVTT\n\n' : ''}1\n00:00:01.000 --> 00:00:02.000\nHi.\n`;
    const upload = client
      .post('/v1/requests')
      .type(type)
      .query({ ...options, params: '{}' });
    await note(`upload ${type}`, upload.send(file));
  }
  await fleet.settled(client, id);
  await note('read a settled request', client.get(`/v1/requests/${id}`));
  await note('read an unknown request', client.get(`/v1/requests/${client.accountId}`));
  await note('send an unknown field', client.submit({ ...fields, noSuchField: 1 }));
  await note('name an unknown engine', client.submit({ ...fields, engine: 'none' }));
  await note('name an unserved language', client.submit({ ...fields, targetLang: 'fi' }));
  await note('pass the quota', client.submit({ ...fields, text: 'Word. '.repeat(400) }));
  await note('send a wrong key', new Client(api.url, 'wrong').submit(fields));
  const limited = await fleet.customer(api, { requestsPerMinute: 1 });
  await limited.submit(fields);
  await note('pass the rate limit', limited.submit(fields));

  const deepl = (method: 'get' | 'post', path: string, body?: object) =>
    client.call(method, path, body).set('Authorization', `DeepL-Auth-Key ${client.key}`);
  const toSpanish = { text: ['Hello.'], source_lang: 'EN', target_lang: 'ES' };
  await note(
    'DeepL translate',
    deepl('post', '/v2/translate', { ...toSpanish, show_billed_characters: true }),
  );
  await note('DeepL error', deepl('post', '/v2/translate', {}));
  for (const path of [
    '/v2/usage',
    '/v2/languages?type=target',
    '/v3/languages?resource=translate_text',
  ]) {
    await note(`DeepL ${path}`, deepl('get', path));
  }
  const libre = { api_key: client.key, q: 'The house is red and the door is green.' };
  await note(
    'LibreTranslate translate',
    client.post('/translate', { ...libre, source: 'auto', target: 'es' }),
  );
  await note('LibreTranslate detect', client.post('/detect', libre));
  await note('LibreTranslate error', client.post('/translate', libre));

  for (const path of [
    '/',
    '/docs',
    '/health/live',
    '/health/ready',
    '/languages',
    '/v1/engines',
    '/v1/usage',
    '/v1/metering-records?order=desc',
    '/v1/requests',
  ]) {
    await note(`GET ${path}`, client.get(path));
  }
  for (const list of [
    'accounts',
    `accounts/${client.accountId}/keys`,
    'prices',
    'requests',
    'usage',
    'metering-records',
  ]) {
    await note(`admin ${list.split('/').at(-1)}`, admin.get(`/v1/admin/${list}`));
  }
  await note('CSV', client.get('/v1/metering-records').accept('text/csv'));
  await note('admin CSV', admin.get('/v1/admin/metering-records').accept('text/csv'));

  const failures = {
    'the engine fails': { status: 500 },
    'the engine refuses': { status: 400 },
    'the engine answers nonsense': { body: {} },
    'the engine drops a mark': 'Bare.',
    'the engine answers too much': 'x'.repeat(100_001),
    'the engine answers broken Unicode': '\ud800',
  };
  for (const [name, answer] of Object.entries(failures)) {
    fleet.engine.answer = () => answer;
    const { body } = await client.submit({ ...fields, format: 'html', text: ['A <b>b</b> c.'] });
    facts[name] = [...shapeFacts(body.segments, 'segments')];
  }

  // This request stays active, so that the queue's gauges have something to show.
  fleet.engine.hold();
  await note('submit for later', client.wait(fields, { Prefer: 'respond-async' }));
  await until(() => fleet.engine.held.length > 0);
  // The last failure shows only with the worker's next report.
  const reported = until(async () => {
    const reply = await admin.get('/v1/admin/queue');
    const codes = reply.body.engines.map(({ lastError }) => lastError?.code);
    return codes.includes('result_malformed') && reply;
  });
  await note('admin queue', reported);
  const second = await client.enqueue(fields);
  await note('pass the backlog', client.submit(fields));
  await note('cancel', client.post(`/v1/requests/${second}/cancel`));
  await admin.call('patch', `/v1/admin/accounts/${limited.accountId}`, { suspended: true });
  await note('use a suspended account', limited.submit(fields));
  return facts;
}

function* replyFacts({ status, type, headers, body, text }: Response) {
  yield `${status} ${type}`;
  yield* HEADERS.filter((name) => name in headers).map((name) => `header ${name}`);
  if (type === 'text/csv') yield* csvFacts(text);
  else if (type === 'text/event-stream') {
    for (const [, event, data] of text.matchAll(/^event: (.*)\ndata: (.*)/gm)) {
      yield* shapeFacts(JSON.parse(data), `event ${event}`);
    }
  } else yield* shapeFacts(body, 'reply');
}

/** A reader of CSV may go by position, so new columns belong at the end. */
function csvFacts(csv: string) {
  const [header] = csv.split(/\r?\n/);
  return header.split(',').map((name, index) => `column ${index + 1}: ${name}`);
}

function* shapeFacts(value: unknown, path: string): Generator<string> {
  if (Array.isArray(value)) {
    for (const item of value) yield* shapeFacts(item, `${path}[]`);
  } else if (typeof value === 'object' && value !== null) {
    for (const [name, field] of Object.entries(value)) yield* shapeFacts(field, `${path}.${name}`);
  } else if (path.endsWith('.code')) yield `${path} = ${value}`;
  else yield value === null ? `${path}: null` : `${path}: ${typeof value}`;
}

function metricFacts(scrape: string) {
  const facts: Facts = {};
  for (const [, name, type] of scrape.matchAll(/^# TYPE (fanfold_\w+) (\w+)/gm)) {
    // Whether a claim has come up empty by now is chance.
    const samples = name.includes('empty_claims') ? '' : scrape;
    const labels = new RegExp(`^${name}(?:_count)?\\{(.*)\\}`, 'm').exec(samples)?.[1] ?? '';
    facts[name] = [type, ...[...labels.matchAll(/(\w+)="/g)].map(([, label]) => `label ${label}`)];
  }
  return facts;
}

async function helpFacts(command: string[], root?: string): Promise<Facts> {
  const { stdout } = await fanfold([...command, '--help'], {}, { root });
  const [usage, subcommands = ''] = stdout.split('\nCommands:\n');
  const needs = usage.split('\n')[0].match(/<[\w-]+>/g) ?? [];
  const facts = [`needs ${needs.length} arguments`];
  for (const entry of usage.split(/\n {2}(?=-)/).slice(1)) {
    const [names] = entry.split(/ {2}|\n/);
    const flags = names.match(/(?<!\S)--?[\w-]+/g)!;
    facts.push(...flags.map((flag) => (names.includes('<') ? `${flag} VALUE` : flag)));
    const choices = /\(choices:([^)]*)/.exec(entry)?.[1].match(/"\w+"/g) ?? [];
    facts.push(...choices.map((choice) => `${flags.at(-1)} ${JSON.parse(choice)}`));
  }
  const names = subcommands.match(/(?<=^ {2})(?!help )[\w-]+/gm) ?? [];
  const nested = await Promise.all(names.map((name) => helpFacts([...command, name], root)));
  return Object.assign({ [['fanfold', ...command].join(' ')]: facts }, ...nested);
}

/** The other commands print the body of a route. */
async function outputFacts(fleet: Fleet, root?: string): Promise<Facts> {
  const run = async (...args: string[]) => (await fanfold(args, fleet.env, { root })).stdout;
  const [audit, migrate, csv] = await Promise.all([
    run('audit', '--json'),
    run('migrate', '--json'),
    run('export'),
  ]);
  return {
    'audit --json': [...shapeFacts(JSON.parse(audit), 'output')],
    'migrate --json': [...shapeFacts(JSON.parse(migrate), 'output')],
    export: csvFacts(csv),
  };
}
