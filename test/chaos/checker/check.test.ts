import { describe, expect, it } from '@jest/globals';
import { check, CHECKS } from './check.js';
import { cleanRun } from './clean-run.js';

const set = Object.assign;
const segmentOfA = (facts, read) => facts.exchanges[read].view.segments[0];

/** For each check, the ways of corrupting the clean run that it must notice. */
const CORRUPTIONS = {
  'an admitted request has exactly one record': {
    none: (f) => f.ledger.shift(),
    two: (f) => f.ledger.push({ ...f.ledger[0], sequence: 4 }),
    'none, and only the engine saw it': (f) =>
      f.calls.push({ ...f.calls[3], submission: 'd', requestId: 'X' }),
  },
  'a submission is admitted once, however often it is sent': {
    'run twice': (f) => f.calls.push({ ...f.calls[0], requestId: 'X' }),
    'billed for an unknown outcome too': (f) =>
      f.exchanges.push({ ...f.exchanges[4], submission: 'a', status: 503, maybeId: 'D' }),
  },
  'a refused request is neither run nor billed': {
    run: (f) => f.calls.push({ ...f.calls[3], submission: 'c', requestId: 'C' }),
  },
  'every record belongs to a request that was sent': {
    'a refused send': (f) => set(f.exchanges[4], { status: 503, code: 'unavailable' }),
    'two for one lost reply': (f) => f.ledger.push({ ...f.ledger[2], requestId: 'X' }),
    'work that no engine did': (f) => set(f.ledger[2], { billedSegments: 1 }),
  },
  'an admitted request is always found': {
    404: (f) => set(f.exchanges[1], { status: 404, view: undefined }),
  },
  'a result is one that the engine gave for that segment': {
    "a neighbour's": (f) => set(segmentOfA(f, 0), { result: '🙂🙂 1' }),
    'for another text': (f) => set(f.calls[0], { text: 'two' }),
    none: (f) => set(segmentOfA(f, 0), { result: null }),
  },
  'no answer under a superseded lease is accepted': {
    shown: (f) => [0, 1].map((read) => set(segmentOfA(f, read), { result: 'ONE 1' })),
  },
  'a segment that has ended never changes': {
    'another result': (f) => set(segmentOfA(f, 1), { result: 'ONE 1' }),
    undone: (f) => set(segmentOfA(f, 1), { status: 'timed_out', result: null }),
  },
  'a reply has every segment, and counts the characters that it shows': {
    'a segment short': (f) => f.exchanges[2].view.segments.pop(),
    'UTF-16 units in': (f) => set(f.exchanges[0].view.usage, { inputCharacters: 7 }),
    'UTF-16 units out': (f) => set(f.exchanges[0].view.usage, { outputCharacters: 11 }),
  },
  'no segment gets more attempts than allowed': {
    four: (f) => set(f.calls[0], { attempt: 4 }),
  },
  'a record covers all that a caller saw done': {
    'a segment short': (f) => f.ledger[0].billedSegments--,
    'a character short': (f) => f.ledger[0].outputCharacters--,
  },
  'a record covers no more than the engine answered': {
    'more than a complete request showed': (f) => f.ledger[0].inputCharacters++,
    'no answer': (f) => set(f.calls[3], { answer: null }),
    'a superseded answer': (f) => f.calls.push({ ...f.calls[3], attempt: 2, answer: null }),
    'a failed segment': (f) => set(f.exchanges[2].view.segments[0], { status: 'failed' }),
  },
  'a record has the account, size and outcome of its request': {
    account: (f) => set(f.ledger[0], { accountId: 'other' }),
    size: (f) => f.ledger[0].totalSegments++,
    outcome: (f) => set(f.ledger[0], { outcome: 'cancelled' }),
  },
  'an amount is the characters at the price, rounded down': {
    'rounded up': (f) => set(f.ledger[0], { amountMicros: '10' }),
    'another price': (f) => set(f.ledger[2], { inputMicrosPerMillion: '0' }),
  },
  'sequences have no gaps': {
    'at the start': (f) => f.ledger.shift(),
    'in the middle': (f) => f.ledger.splice(1, 1),
  },
  'a reader that follows the cursor gets every record once, in order': {
    missed: (f) => f.followed.splice(1, 1),
    twice: (f) => f.followed.push(f.followed[2]),
  },
  'a record that was shown never changes': {
    'in the list': (f) => f.followed[0].inputCharacters++,
    'in a 410': (f) => set(f.exchanges[1], { record: { ...f.ledger[0], amountMicros: '8' } }),
  },
  'no quota is exceeded': {
    'by one': (f) => f.accounts[0].monthlyCharacterLimit--,
  },
  'usage and the quota used equal the ledger': {
    usage: (f) => set(f.accounts[0].usage, { amountMicros: '17' }),
    'a reservation that was kept': (f) => f.accounts[0].quotaUsed++,
  },
  'no caller gets a 500, or any status that its call cannot have': {
    500: (f) => set(f.exchanges[3], { status: 500 }),
    401: (f) => set(f.exchanges[3], { status: 401 }),
  },
  'no caller is left without an answer': {
    hung: (f) => set(f.exchanges[4], { code: 'hung' }),
  },
  'a send is answered by its deadline': {
    'after admission': (f) => set(f.exchanges[0], { to: 3511 }),
    refused: (f) => set(f.exchanges[3], { to: 3501 }),
    'while another node was paused': (f) => {
      set(f.exchanges[3], { to: 5000 });
      f.faults.push({ target: 'api-2', how: 'pause', from: 0, to: 4000 });
    },
  },
  'no process exits by itself, and SIGTERM ends one cleanly': {
    'by itself': (f) => set(f.processes[0], { stoppedWith: null }),
    'with an error': (f) => set(f.processes[0], { exit: 1 }),
    'at its start': (f) => set(f.processes[0], { stoppedWith: null, served: false, exit: 1 }),
  },
  "no log holds users' text": {
    "a process's": (f) => set(f.processes[0], { log: 'cannot store "a secret"' }),
    "the database's": (f) => set(f, { serverLog: 'secret' }),
  },
  'the work tables end empty': {
    'a segment': (f) => f.leftovers.segments++,
  },
  'fanfold audit passes': {
    'exit 1': (f) => set(f.audit, { exit: 1 }),
  },
};

const HARMLESS = {
  'nothing changed': () => undefined,
  'an answer at the limit': (f) => set(f.exchanges[0], { to: 3510 }),
  'a late answer from a paused node': (f) => {
    set(f.exchanges[3], { to: 5000 });
    f.faults.push({ target: 'api-1', how: 'pause', from: 0, to: 4000 });
  },
  'a refunded attempt whose number is used again': (f) =>
    f.calls.push({ ...f.calls[0], answer: 'ONE 2, handed back' }),
  'a start that failed during an outage': (f) => {
    set(f.processes[0], { stoppedWith: null, served: false, exit: 1 });
    f.faults.push({ target: 'database', how: 'kill', from: 100, to: 800 });
  },
};

function brokenBy(change) {
  const facts = cleanRun();
  change(facts);
  return check(facts).map((violation) => violation.check);
}

describe('the chaos checker', () => {
  it.each(Object.entries(HARMLESS))('passes a run with %s', (_, change) => {
    expect(brokenBy(change)).toEqual([]);
  });

  describe.each(Object.keys(CHECKS))('%s', (name) => {
    it.each(Object.entries(CORRUPTIONS[name]))('fails on: %s', (_, corrupt) => {
      expect(brokenBy(corrupt)).toContain(name);
    });
  });
});
