import type { SegmentText } from '../documents/document.js';
import {
  entryOf,
  hideTerms,
  readTerms,
  type GlossaryEntry,
  type HiddenTerms,
  type Term,
} from '../documents/terms/term.js';
import { isTask } from '../engines/catalog/features.js';
import type { Guidance, OpenEngine } from '../engines/engine.js';
import type { Claimed, ClaimedCall } from '../segments/claim.js';

/** A call as its engine sees it. */
export interface CallWithTerms extends ClaimedCall {
  glossary?: GlossaryEntry[];
  /** By a segment's index. */
  hidden?: Map<number, HiddenTerms>;
}

/**
 * Hides a call's terms behind marks, unless its engine inflects them. Kept terms are hidden from
 * every engine, except in a task, whose answer need not have them.
 */
export function applyTerms(
  call: ClaimedCall,
  { inflects, description }: OpenEngine,
): CallWithTerms {
  if (call.segments.every(({ terms }) => terms === null)) return call;
  const { targetLang, guidance } = call.request;
  const task = isTask({ ...(JSON.parse(guidance ?? '{}') as Guidance), targetLang });
  const hides = ([, , target]: Term): boolean => !task && (!inflects || target === undefined);

  const glossary = new Map<string, GlossaryEntry>();
  const hidden = new Map<number, HiddenTerms>();
  for (const { index, source, terms: stored } of call.segments) {
    const terms = readTerms(stored);
    if (terms.some(hides)) hidden.set(index, hideTerms(source, terms.filter(hides)));
    for (const term of terms.filter((one) => task || one[2] !== undefined)) {
      const entry = entryOf(source, term);
      glossary.set(entry.source, entry);
    }
  }
  const isTold = glossary.size > 0 && description.features.includes('instruction');
  return { ...call, hidden, glossary: isTold ? [...glossary.values()] : undefined };
}

/** What the engine receives, and must keep the marks of. */
export function textOf({ hidden }: CallWithTerms, segment: Claimed): SegmentText {
  const source = hidden?.get(segment.index)?.source;
  return source === undefined ? segment : { source, marks: segment.marks ?? '[]' };
}
