import { IS_LATE } from '../segments/read-segments.js';

/**
 * What is billable. Settlement, live usage and quotas all take it from this file.
 *
 * - `done`: every finished segment, late ones and those of cancelled requests included.
 * - `delivered`: all segments, if the whole answer was written to the caller; otherwise none.
 *
 * The SQL here speaks of a request `r` and its segments `s`.
 */
export const POLICIES = ['done', 'delivered'] as const;
export type Policy = (typeof POLICIES)[number];

const BILLABLE = "(s.status = 'done' AND (r.policy = 'done' OR r.delivered))";

const sumOf = (value: string, when: string = BILLABLE): string =>
  `COALESCE(SUM(IF(${when}, ${value}, 0)), 0)`;

/** A request's bill, for a query grouped by request. Sums are exact decimals; DIV rounds down. */
export const BILL = `
  ${sumOf('1')} AS billed_segments,
  ${sumOf(IS_LATE)} AS late_segments,
  ${sumOf('s.input_characters')} AS input_characters,
  ${sumOf('s.output_characters')} AS output_characters,
  (${sumOf('s.input_characters')} * MAX(r.input_micros_per_million)
    + ${sumOf('s.output_characters')} * MAX(r.output_micros_per_million)
  ) DIV 1000000 AS amount_micros`;

/** The input characters that may yet be billed, of a request that closed without being all done. */
export const MAY_BE_BILLED = sumOf(
  's.input_characters',
  "r.policy = 'done' AND s.status NOT IN ('failed', 'dropped')",
);

/** The same arithmetic as `BILL`, written apart so that an audit can check one by the other. */
export function amountOf(record: {
  inputCharacters: number;
  outputCharacters: number;
  inputMicrosPerMillion: string;
  outputMicrosPerMillion: string;
}): bigint {
  const input = BigInt(record.inputCharacters) * BigInt(record.inputMicrosPerMillion);
  const output = BigInt(record.outputCharacters) * BigInt(record.outputMicrosPerMillion);
  return (input + output) / 1_000_000n;
}
