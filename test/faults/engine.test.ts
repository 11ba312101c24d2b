import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { times, until } from '../support/until.js';

const fleet = new Fleet();
let customer, engine;

beforeAll(async () => {
  ({ engine } = await fleet.open({ WORKER_CONCURRENCY: '1', SEGMENT_TIMEOUT_MS: '1000' }));
  customer = await fleet.customer(await fleet.start('all'));
});
afterEach(() => engine.reset());
afterAll(() => fleet.close());

const callsOf = (text) => engine.calls.filter((call) => call.text === text);
const outcomes = (body) => body.segments.map(({ result, error }) => result ?? error?.code);

it('retries a passing error after a growing backoff, without holding the slot', async () => {
  engine.answer = ({ text, attempt }) => (text === 'flaky' && attempt < 3 ? { status: 500 } : text);
  const { body } = await customer.wait({ segments: ['flaky', 'next'] });
  expect(outcomes(body)).toEqual(['flaky', 'next']);
  expect(engine.calls.map(({ text }) => text).slice(0, 3)).toEqual(['flaky', 'next', 'flaky']);
  const [first, second, third] = callsOf('flaky');
  expect([second.at - first.at > 120, third.at - second.at > 240]).toEqual([true, true]);
});

it('fails a segment after MAX_ATTEMPTS, completes the rest, and does not bill it', async () => {
  engine.answer = ({ text }) => (text === 'bad' ? { status: 500 } : text);
  const { body } = await customer.wait({ segments: ['bad', 'good'] });
  expect(body).toMatchObject({
    status: 'completed',
    partial: true,
    counts: { done: 1, failed: 1 },
  });
  expect(outcomes(body)).toEqual(['engine_failed', 'good']);
  expect(callsOf('bad').map(({ attempt }) => attempt)).toEqual([1, 2, 3]);
  expect(await fleet.settled(customer, body.id)).toMatchObject({ inputCharacters: 4 });
});

it('fails a lasting error, and a result that cannot be stored, at once and alone', async () => {
  const answers = {
    refused: { status: 400 },
    huge: 'x'.repeat(100_001),
    broken: '\ud83d',
    shapeless: { body: { text: 5 } },
    good: 'x'.repeat(100_000),
  };
  engine.answer = ({ text }) => answers[text];
  const { body } = await customer.wait({ segments: Object.keys(answers) });
  expect(outcomes(body)).toEqual([
    'engine_refused',
    'result_too_large',
    'result_malformed',
    'invalid_reply',
    answers.good,
  ]);
  expect(engine.calls).toHaveLength(5);
});

it('ends a hung call at SEGMENT_TIMEOUT_MS, and tries again', async () => {
  engine.hold(({ attempt }) => attempt === 1);
  expect(outcomes((await customer.wait({ text: 'slow' })).body)).toEqual(['SLOW']);
  expect(engine.calls.map(({ aborted }) => aborted)).toEqual([true, false]);
});

it('pauses an overloaded engine for its Retry-After, at no cost in attempts', async () => {
  const refusals = [
    { status: 429, headers: { 'Retry-After': '2' } },
    ...times(2, () => ({ status: 503 })),
  ];
  engine.answer = ({ text }) => refusals.shift() ?? text;
  const { body } = await customer.wait({ segments: ['a', 'b'] });
  expect(outcomes(body)).toEqual(['a', 'b']);
  expect(engine.calls[1].at - engine.calls[0].at).toBeGreaterThan(1990);
  expect(engine.calls.map(({ attempt }) => attempt)).toEqual([1, 1, 1, 1, 1]);
});

it('waits for an engine that is down, at no cost in attempts', async () => {
  await engine.stop();
  const waiting = customer.wait({ text: 'patient' });
  await until(() => fleet.processes[0].output.split('engine_unavailable').length > 6);
  await engine.start();
  expect(outcomes((await waiting).body)).toEqual(['PATIENT']);
  expect(engine.calls).toMatchObject([{ attempt: 1 }]);
});

it('does not call a result done if it lost a mark', async () => {
  engine.answer = () => 'Press now.';
  const { body } = await customer.wait({ format: 'html', text: '<p>Press <b>here</b> now.</p>' });
  expect([body.text, ...outcomes(body)]).toEqual([null, 'marks_damaged']);
});
