import { UNSPACED } from '../../../documents/scripts.js';
import { type Atom, type Held, isHeld, OBJECT, shownOf } from './atoms.js';

/** A model that writes Cyrillic may give that script's letter. */
const STAND_IN = /[xх](\d+)/i;
/** Without the scripts in which anything touches its neighbours, as a name does a Korean particle. */
const IN_WORD = new RegExp(String.raw`(?!${UNSPACED.source}|\p{sc=Hangul})[\p{L}\p{M}\p{N}]`, 'u');

export function objectsOf(atoms: Atom[]): Held[] {
  return atoms.filter(isHeld).filter(({ shown }) => shown === OBJECT);
}

/** What the model reads: `X1`, `X2` and so on for the objects, which it copies as it does names. */
export function withStandIns(atoms: Atom[]): string {
  let count = 0;
  const text = shownOf(atoms).replace(/[\ufff9\ufffb]/g, '');
  const spaceAt = (at: number): string =>
    /[\p{L}\p{M}\p{N}\ufffc]/u.test(text.charAt(at)) ? ' ' : '';
  return text
    .replace(/\ufffc/g, (_, at: number) => `${spaceAt(at - 1)}X${++count}${spaceAt(at + 1)}`)
    .replace(/\s+/g, ' ');
}

/** Puts the objects of `source` into its answer. One that is invented becomes an empty object. */
export function withObjects(answer: string, source: Atom[]): Atom[] {
  const objects = objectsOf(source);
  const atoms = answer.split(STAND_IN).flatMap((part, at): Atom[] => {
    return at % 2 === 0
      ? part.split('')
      : [objects[Number(part) - 1] ?? { shown: OBJECT, written: '' }];
  });
  // An object that touched a word, as a note's number does, got a space that must go again.
  const shown = shownOf(source);
  const touches = (atom: Atom | undefined, side: number): boolean =>
    isHeld(atom) && IN_WORD.test(shown.charAt(source.indexOf(atom) + side));
  return atoms.filter(
    (atom, at) => atom !== ' ' || !(touches(atoms[at + 1], -1) || touches(atoms[at - 1], 1)),
  );
}
