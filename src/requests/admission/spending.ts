import { guessCalls, guessUsage } from '../../billing/costs/guess-usage.js';
import { type Funds, limitModeOf } from '../../billing/limits/funds.js';
import {
  assertAffordable,
  assertFewWaivers,
  fundedCharacters,
  type Wanted,
} from '../../billing/limits/reserve.js';
import { exactCostOf, NO_USAGE } from '../../billing/policy.js';
import type { Priced } from '../../billing/prices/price.entity.js';
import type { Connection } from '../../database/connection.js';
import { charactersOf } from '../../documents/characters.js';
import type { NewSegment } from '../../documents/document.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import { needsEngine } from '../../segments/enqueue.js';
import { listUnfinished, type Unfinished } from '../../segments/resume.js';
import type { StoredRequest } from '../request.entity.js';

type Columns = 'limitMode' | 'reservedMicros' | 'exactCost' | 'fundedCharacters';

/** What limits in money make of a request; see `billing/limits/funds.ts`. */
export interface Spending {
  columns: Pick<StoredRequest, Columns>;
  wanted: Wanted;
  /** Set if `maxAmountMicros` leaves out the segments from `index` on. */
  cut?: { index: number; segments: number; characters: number };
}

type Row = Pick<
  StoredRequest,
  | 'accountId'
  | 'limitKeyId'
  | 'maxAmountMicros'
  | 'resumedFrom'
  | 'policy'
  | 'format'
  | 'sourceLang'
  | 'targetLang'
  | 'params'
  | 'guidance'
>;

interface Work {
  engine: Parameters<typeof guessCalls>[0] & Parameters<typeof guessUsage>[0];
  segments: NewSegment[];
}

/** For a request that is under some limit. Refuses it, without a lock, if it does not fit. */
export async function planSpending(
  db: Connection,
  request: Row & Priced,
  { engine, segments }: Work,
  funds: Funds,
): Promise<Spending> {
  const { resumedFrom, maxAmountMicros, limitKeyId, currency } = request;
  const unfinished = resumedFrom ? await listUnfinished(db, resumedFrom) : unfinishedOf(segments);
  const reusedCharacters = charactersOf(segments.filter(({ remembered }) => remembered));
  const costOf = (inputCharacters: number): bigint =>
    exactCostOf({ ...request, ...NO_USAGE, reusedCharacters, inputCharacters });
  const amountOf = (inputCharacters: number): bigint => costOf(inputCharacters) / 1_000_000n;
  const max = maxAmountMicros === null ? undefined : BigInt(maxAmountMicros);
  if (max !== undefined && amountOf(0) > max) {
    throw invalidRequest(
      `maxAmountMicros is below the ${amountOf(0)} that the results from the memory cost. Raise it, or set memory to false.`,
    );
  }
  let fitting = 0;
  const end = unfinished.findIndex(
    ({ characters }) => max !== undefined && amountOf((fitting += characters)) > max,
  );
  const running = end === -1 ? unfinished : unfinished.slice(0, end);
  const left = unfinished.slice(running.length);
  if (left[0]?.borrowed) {
    throw new DomainError(
      'still_active',
      'Segments of the request are still running, and maxAmountMicros would not cover them if they failed. Wait for them, or raise it.',
    );
  }
  const known = amountOf(charactersOf(running));

  const limitMode = limitModeOf(request);
  const wanted = { micros: known, needed: known, currency };
  if (limitMode === 'metered') {
    // A reservation of its known part would leave other requests nothing to pay their output with.
    wanted.micros = amountOf(0);
    // An answer that is billed whole or not at all must not run into a limit halfway.
    const toRun = segments.filter(needsEngine).slice(0, request.policy === 'done' ? 1 : undefined);
    const usage = guessUsage(engine, request, toRun, guessCalls(engine, toRun));
    const guessed = exactCostOf({ ...request, ...usage, reusedCharacters }) / 1_000_000n;
    if (running.length > 0) wanted.needed = guessed > known ? guessed : known + 1n;
    assertFewWaivers(funds, max !== undefined || limitKeyId !== null);
  }
  assertAffordable(funds, wanted);

  return {
    wanted,
    columns: {
      limitMode,
      reservedMicros: String(wanted.micros),
      exactCost: String(costOf(0)),
      fundedCharacters: fundedCharacters(funds, request),
    },
    cut: left[0] && { index: left[0].index, segments: left.length, characters: charactersOf(left) },
  };
}

function unfinishedOf(segments: NewSegment[]): Unfinished[] {
  return segments.flatMap((segment, index) =>
    needsEngine(segment) ? [{ index, characters: segment.characters, borrowed: false }] : [],
  );
}
