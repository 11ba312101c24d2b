import { times } from '../support/until.js';
import { CANARY } from './settings.js';

export const SIZES = {
  small: [
    [50, [1, 3]],
    [50, [4, 30]],
  ],
  large: [
    [75, [31, 120]],
    [25, [121, 500]],
  ],
  // These go to the engine that takes batches.
  bulk: [
    [60, [50, 400]],
    [40, [401, 1500]],
  ],
};

const MODES = [
  [40, 'wait'],
  [25, 'poll'],
  [8, 'wait and cancel'],
  [7, 'poll and cancel'],
  [12, 'hang up'],
  [8, 'send twice at once'],
  // It is resumed while it is being cancelled.
  [10, 'leave'],
];

const RESUME_CHANCE = { partial: 0.6, whole: 0.03 };
const MAX_RESUMES = 4;

/** Their lengths differ in bytes, UTF-16 units and code points. */
const WORDS = ['house', 'señor', '日本語', '🙂', "it's", 'a\\b', '"so"', '?'];

function sourcesOf(count, word = () => 'house') {
  return times(count, (index) => `${CANARY} ${index} ${word()}`);
}

function onNarrow(segments, deadlineMs, fields) {
  const sources = sourcesOf(segments);
  return { engine: 'narrow', mode: 'wait', whenBusy: 'queue', sources, deadlineMs, ...fields };
}

/** A segment that a paused or killed worker held waits for a slot twice, so it has two margins. */
const bystanderMs = (marginMs) => 3000 + 2 * marginMs;
/** Whatever the margin, a bystander that had to wait for so long would be late. */
const outlastingMs = (marginMs) => 2 * bystanderMs(marginMs);

/** Accounts that share the narrow engine. Each caller sends the same again and again. */
export const NEIGHBOURS = [
  {
    role: 'flood',
    callers: [
      ...times(3, () => (marginMs) => onNarrow(200, outlastingMs(marginMs))),
      () => onNarrow(20, 3000, { whenBusy: undefined }),
    ],
  },
  {
    role: 'bad',
    callers: [
      (marginMs) => onNarrow(300, outlastingMs(marginMs), { texts: 'bad' }),
      (marginMs) => onNarrow(100, outlastingMs(marginMs), { texts: 'failing' }),
    ],
  },
  { role: 'slow', callers: [() => onNarrow(16, 1000, { texts: 'lasting' })] },
  // Its texts are refused, so its quota comes back each time.
  {
    role: 'freeloader',
    quota: 600,
    callers: times(2, () => () => onNarrow(10, 3000, { engine: 'test', texts: 'refused' })),
  },
  {
    role: 'bystander',
    callers: [(marginMs) => onNarrow(3, bystanderMs(marginMs), { whenBusy: undefined })],
  },
];

/** A request as a caller means it. It may be sent several times, but must be billed only once. */
export function randomSubmission(id, accountId, size, random) {
  const mode = random.weighted(MODES);
  // Many of its calls are still in flight at its deadline.
  const slow = size === 'small' && random.chance(0.35);
  const count = random.between(...(slow ? [1, 12] : random.weighted(SIZES[size])));
  return {
    id,
    accountId,
    mode,
    engine: size === 'bulk' ? 'batched' : 'test',
    hasGlossary: random.chance(0.3),
    texts: slow ? 'slow' : undefined,
    // A waiting caller learns its request's id early only by sending it again.
    keyed: ['wait and cancel', 'send twice at once'].includes(mode) || random.chance(0.5),
    ...randomTerms(random, slow ? 0.8 : 0.15),
    sources: sourcesOf(count, () => random.pick(WORDS).repeat(random.between(1, 8))),
  };
}

/** The resume that a caller makes after it has seen `view`, if it makes one. */
export function randomResume(first, view, random) {
  const missing = view.segments.filter(({ status }) => status !== 'done').length;
  const chance = first.mode === 'leave' ? 1 : RESUME_CHANCE[missing > 0 ? 'partial' : 'whole'];
  const depth = (first.depth ?? 0) + 1;
  if (depth > MAX_RESUMES || !random.chance(chance)) return undefined;
  const moves = missing <= 6 && random.chance(0.5);
  const otherEngine = first.engine === 'narrow' ? 'test' : 'narrow';
  return {
    ...first,
    id: `${first.id}+`,
    resumes: first.id,
    depth,
    mode: random.weighted(MODES),
    engine: moves ? otherEngine : first.engine,
    namesEngine: moves,
    racesSettlement: random.chance(0.2),
    // A second resume joins the first, as a resend with a key does.
    keyed: true,
    // In a hurry, it would hardly ever get a slot of the narrow engine.
    ...randomTerms(random, moves ? 0 : 0.6),
  };
}

function randomTerms(random, hurriedChance) {
  const hurried = random.chance(hurriedChance);
  return {
    // On full cores, a request's first call starts only after about half a second.
    deadlineMs: hurried ? random.between(100, 1500) : random.between(3000, 8000),
    whenBusy: random.chance(0.25) ? undefined : 'queue',
  };
}
