import { countSuperseded } from './checker/cases.js';

const EXAMPLES = 3;

/** A run that did less than this fails, even with no violation. */
const LEAST = {
  'billed requests': 30,
  'billed segments': 500,
  faults: 10,
  'superseded answers': 1,
};

/** The report's lines, and whether the run passed. */
export function summarise(
  { submissions, ledger, calls, faults, exchanges, processes, rules },
  violations,
) {
  const sum = (field) => ledger.reduce((total, record) => total + record[field], 0);
  const done = {
    'billed requests': ledger.length,
    'billed segments': sum('billedSegments'),
    faults: faults.length,
    'superseded answers': countSuperseded(calls),
  };
  const tooLittle = Object.keys(LEAST).filter((what) => done[what] < LEAST[what]);
  const replies = (kinds) =>
    tally(
      exchanges.filter(({ kind }) => kinds.includes(kind)),
      ({ status, code }) => [status, code].filter(Boolean).join(' '),
    );
  const broken = [...new Set(violations.map(({ check }) => check))];
  const lines = [
    `Requests      ${submissions.length} submitted, ${ledger.length} admitted and billed`,
    `Segments      ${sum('totalSegments')} admitted, ${sum('billedSegments')} done and billed`,
    `Engine calls  ${tally(calls, ({ behaviour }) => behaviour)}`,
    `Fence         ${done['superseded answers']} answers were superseded by a later claim`,
    `Faults        ${tally(faults, ({ role, how }) => `${role} ${how}`)}`,
    `Processes     ${tally(processes, ({ served }) => (served ? 'served' : 'failed to start'))}`,
    `Sends         ${replies(['send'])}`,
    `Reads         ${replies(['read', 'ledger', 'usage'])}`,
    `Cancels       ${replies(['cancel'])}`,
    `Deadlines     checked with 2000 ms and a margin of ${rules.marginMs} ms`,
    `Violations    ${violations.length}`,
    ...broken.flatMap((name) => {
      const found = violations.filter(({ check }) => check === name);
      const examples = found.slice(0, EXAMPLES).map(({ detail }) => `    ${detail}`);
      return [`  ${name}: ${found.length}`, ...examples];
    }),
    ...tooLittle.map((what) => `Too little to judge: ${done[what]} ${what}, under ${LEAST[what]}.`),
  ];
  return { lines, passed: violations.length === 0 && tooLittle.length === 0 };
}

function tally(items, kindOf) {
  const counts = new Map();
  for (const kind of items.map(kindOf).sort()) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return `${items.length} (${[...counts].map(([kind, count]) => `${kind}: ${count}`).join(', ')})`;
}
