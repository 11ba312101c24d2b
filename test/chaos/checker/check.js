// Judges a run from its facts alone. It shares no code with the service, so none of its mistakes.
import { ADMISSIONS } from './admissions.js';
import { BILLS } from './bills.js';
import { casesOf } from './cases.js';
import { RESULTS } from './results.js';
import { SERVICE } from './service.js';

/** By what must hold. Each yields a line for each time that it did not. */
export const CHECKS = { ...ADMISSIONS, ...RESULTS, ...BILLS, ...SERVICE };

/** `clean-run.js` shows the shape of the facts. */
export function check(facts) {
  const cases = casesOf(facts);
  return Object.entries(CHECKS).flatMap(([name, find]) =>
    [...new Set(find(facts, cases))].map((detail) => ({ check: name, detail })),
  );
}
