import { randomInt } from 'node:crypto';
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import bundle from '../support/bundle.js';
import { runProgram } from '../support/program.js';
import { check } from './checker/check.js';
import { run } from './run.js';
import { summarise } from './summary.js';

const USAGE = `Usage: npm run chaos -- [--seed N] [--minutes M] [--margin-ms MS] [--facts FILE]
  --seed       picks the faults, the requests and the engine's errors (default: at random)
  --minutes    how long to inject faults, from 0.1 to 30 (default: 1)
  --margin-ms  how late a busy machine may answer, beyond the deadline and 2 s (default: 2000)
  --facts      keeps all that the checker saw in a file, one fact a line, to trace a violation
It runs on a throwaway database server; MYSQLD_PATH picks the program.`;

const options = readOptions();
await runProgram(async () => {
  console.log(`Seed ${options.seed}.`);
  // Restarts from the files would take the processor time that the load needs.
  if (!process.env.TEST_COMMAND) await bundle();
  const facts = await run(options);
  if (options.factsFile !== undefined) save(facts, options.factsFile);
  const { lines, passed } = summarise(facts, check(facts));
  console.log(`\n${lines.join('\n')}`);
  return passed;
});

function save(facts, file) {
  for (const [kind, value] of Object.entries(facts)) {
    for (const fact of [value].flat()) fs.writeFileSync(file, `${JSON.stringify([kind, fact])}\n`);
  }
}

function readOptions() {
  try {
    const { values } = parseArgs({
      options: {
        seed: { type: 'string', default: String(randomInt(1_000_000)) },
        minutes: { type: 'string', default: '1' },
        'margin-ms': { type: 'string', default: '2000' },
        facts: { type: 'string' },
      },
    });
    const number = (name, low, high) => {
      const value = /^[\d.]+$/.test(values[name]) ? Number(values[name]) : NaN;
      if (value >= low && value <= high) return value;
      throw new Error(`--${name} must be a number from ${low} to ${high}, not "${values[name]}"`);
    };
    return {
      seed: number('seed', 0, Number.MAX_SAFE_INTEGER),
      // All facts are kept in memory until the end.
      minutes: number('minutes', 0.1, 30),
      marginMs: number('margin-ms', 0, 60_000),
      factsFile: values.facts === undefined ? undefined : fs.openSync(values.facts, 'w'),
    };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}
