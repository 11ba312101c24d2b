import type { Cost } from '../cost.js';
import { STDIO, type TranslateOptions } from '../options.js';
import type { Progress } from '../progress.js';
import type { Outcome } from '../summary.js';
import { Draft } from './draft.js';
import type { LargeFile } from './large-file.js';
import { type Host, LargeRun } from './large-run.js';

/** How often the progress goes into a log, which shows no bar. */
const LOG_EVERY_MS = 60_000;

/** What a large file shares with the command's other jobs. */
interface Runner extends Pick<Host, 'send' | 'watch' | 'isInterrupted'> {
  name: string;
  cost: Cost;
  progress: Progress;
  publish(draft: Draft, missing: number): Outcome;
  say(message: string): void;
}

/** Writes a large file's result by way of a draft. Undefined if it was interrupted. */
export async function translateLarge(
  file: LargeFile,
  output: string,
  options: TranslateOptions,
  runner: Runner,
): Promise<Outcome | undefined> {
  const { name, cost, progress } = runner;
  const draft = new Draft(output);
  let [spent, count] = ['', 0];
  const run = new LargeRun(file, options, {
    ...runner,
    write: (text) => {
      spent = cost.describe();
      if (output === STDIO) progress.hide();
      return draft.write(text);
    },
    progressed: (ended) => progress.update(name, (count = ended), file.total, spent),
  });
  const log = (): void => runner.say(`${count} of ${file.total}. ${cost.describe()}`);
  const logging = process.stderr.isTTY ? undefined : setInterval(log, LOG_EVERY_MS);
  try {
    await run.toEnd();
    if (runner.isInterrupted()) return undefined;
    for (const line of run.describeMissing()) runner.say(line);
    const outcome = runner.publish(draft, run.missing);
    if (run.missing === 0) file.journal.forget();
    return outcome;
  } finally {
    clearInterval(logging);
    draft.close();
  }
}
