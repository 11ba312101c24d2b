// What is billable. Settlement, live usage and quotas all take it from this file.
//
// - `done`: every finished segment, late ones and those of cancelled requests included.
// - `delivered`: all segments, if the whole answer was written to the caller; otherwise none.
//
// A reused segment is billed in full by the request that ran it. One that takes it from the memory
// pays the price of reuse, which for a resume is 0.
import type { Connection } from '../database/connection.js';
import { Priced } from '../database/entities/price.entity.js';

/** What is counted in a segment, and the request's column that prices a million of it. */
const PRICE_OF = {
  input_characters: 'input_micros_per_million',
  output_characters: 'output_micros_per_million',
  reused_characters: 'reused_micros_per_million',
  input_tokens: 'input_micros_per_million_tokens',
  output_tokens: 'output_micros_per_million_tokens',
};

export const UNITS = [
  'inputCharacters',
  'outputCharacters',
  'reusedCharacters',
  'inputTokens',
  'outputTokens',
] as const;
export type Unit = (typeof UNITS)[number];

/** SQL: the finished segments of the request `r` are billed, whatever happens next. */
export function isBilled(r: string): string {
  return `(${r}.policy = 'done' OR ${r}.delivered)`;
}

/**
 * SQL: the columns of a bill, for a query grouped by request. `r` and `s` are the aliases of the
 * request and its segments. Sums are exact decimals, and DIV rounds down.
 */
export function billColumns(r: string, s: string): string {
  const billable = `${s}.status = 'done' AND ${isBilled(r)}`;
  const sum = (value: string): string => `COALESCE(SUM(IF(${billable}, ${value}, 0)), 0)`;
  const ran = `${s}.reused_characters IS NULL`;
  const totals = Object.keys(PRICE_OF).map((unit) => `${sum(`${s}.${unit}`)} AS ${unit}`);
  const costs = Object.entries(PRICE_OF).map(
    ([unit, price]) => `${sum(`${s}.${unit}`)} * MAX(${r}.${price})`,
  );
  return `${sum(ran)} AS billed_segments,
    ${sum(`${ran} AND ${s}.finished_at > ${r}.closed_at`)} AS late_segments, ${totals.join()},
    (${costs.join(' + ')}) DIV 1000000 AS amount_micros`;
}

/** The input characters that may yet be billed, of a request that closed without being all done. */
export async function mayBeBilled(db: Connection, requestId: string): Promise<number> {
  const [{ characters }] = await db.query<[{ characters: string | null }]>(
    `SELECT SUM(s.input_characters) AS characters
     FROM requests r JOIN segments s ON s.request_id = r.id
     WHERE r.id = :requestId AND r.policy = 'done' AND s.status NOT IN ('failed', 'dropped')`,
    { requestId },
  );
  return Number(characters);
}

/** The same arithmetic as `billColumns`, written apart so that an audit checks one by the other. */
export function amountOf(record: Record<Unit, number | string> & Omit<Priced, 'currency'>): bigint {
  const cost =
    BigInt(record.inputCharacters) * BigInt(record.inputMicrosPerMillion) +
    BigInt(record.outputCharacters) * BigInt(record.outputMicrosPerMillion) +
    BigInt(record.reusedCharacters) * BigInt(record.reusedMicrosPerMillion) +
    BigInt(record.inputTokens) * BigInt(record.inputMicrosPerMillionTokens) +
    BigInt(record.outputTokens) * BigInt(record.outputMicrosPerMillionTokens);
  return cost / 1_000_000n;
}
