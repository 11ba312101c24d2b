import { closingTag, MARK_PATTERN, parseTag } from '../../../documents/marks.js';
import { UNSPACED } from '../../../documents/scripts.js';

/** The characters that stand for markup, as the splitter of sentences knows them. */
export const [OPEN, CLOSE, OBJECT] = ['\ufff9', '\ufffb', '\ufffc'];

/** What a model never sees: a mark, or text that it would damage. */
export interface Held {
  shown: string;
  written: string;
  /** The other half of a pair. */
  partner?: Held;
  /** It plays no part in the grammar, as an emoji does. */
  isSymbol?: boolean;
}

/** One UTF-16 unit of prose, or one held thing. So a position in `shownOf` is one among the atoms. */
export type Atom = string | Held;

export interface Alphabet {
  knows(character: string): boolean;
  /** Text that the tokenizer would read as an order to the model, such as `</s>`. */
  reserved: string[];
}

/** Models drop these even if they know them. */
const SYMBOL = /(?![°´])[\p{So}\p{Sk}\p{Co}\p{Cf}\p{Me}\ufe0e\ufe0f{}<>|\\~]/u;
/** A tokenizer may respell these. Others change their meaning, as 10² does when it becomes 102. */
const SAFE_TO_FOLD = /[…ºª´\u0e33\u0eb3\ufb00-\ufdff\ufe70-\ufefc\uff01-\uffef]/;
const PLAIN_FORMS: [RegExp, string][] = [
  [/[‘’‚‛]/g, "'"],
  [/[“”„‟«»]/g, '"'],
  [/[‐‑‒–—―]/g, '-'],
];
const WORD = String.raw`(?:(?!${UNSPACED.source})[\p{L}\p{M}\p{Nd}][\u200c\u200d]?)+`;
const WORD_OR_CHARACTER = new RegExp(String.raw`${WORD}|\S`, 'gu');

export function shownOf(atoms: Atom[]): string {
  return atoms.map((atom) => (typeof atom === 'string' ? atom : atom.shown)).join('');
}

export function writtenOf(atoms: Atom[]): string {
  return atoms.map((atom) => (typeof atom === 'string' ? atom : atom.written)).join('');
}

export function isHeld(atom: Atom | undefined): atom is Held {
  return typeof atom === 'object';
}

export function objectOf(written: string): Held {
  return { shown: OBJECT, written };
}

/** Holds back a segment's marks, and whatever else would not come through the model. */
export function readAtoms(text: string, alphabet: Alphabet): Atom[] {
  const reserved = alphabet.reserved.filter((one) => text.includes(one));
  const escaped = reserved.map((one) => one.replace(/\W/g, '\\$&'));
  const around = new RegExp(`(${[MARK_PATTERN.source, ...escaped].join('|')})`);
  const open: Held[] = [];
  const atoms = text.split(around).flatMap((part, at): Atom[] => {
    if (at % 2 === 0) return readProse(part, alphabet);
    const held = objectOf(part);
    const opener = open.at(-1);
    if (opener && part === closingTag(opener.written)) {
      open.pop();
      Object.assign(opener, { shown: OPEN, partner: held });
      Object.assign(held, { shown: CLOSE, partner: opener });
    } else if (!reserved.includes(part) && parseTag(part).side === 'open') open.push(held);
    return [held];
  });
  // A pair around no words is one thing, and so is a row of things.
  const wordless = /\ufff9[^\p{L}\ufff9\ufffb]*\ufffb/gu;
  const joined = joinMatches(joinMatches(atoms, wordless), wordless);
  return joinMatches(joined, /\ufffc(?: ?\ufffc)+/g);
}

function readProse(text: string, alphabet: Alphabet): Atom[] {
  const isLost = (character: string): boolean => {
    const folded = character.normalize('NFKC');
    if (folded !== character && !SAFE_TO_FOLD.test(character)) return true;
    return ![...folded.trim()].every((one) => alphabet.knows(one));
  };
  const prose = PLAIN_FORMS.reduce(
    (all, [forms, plain]) => all.replace(forms, (form) => (isLost(form) ? plain : form)),
    // A soft hyphen says where the source's word may break, which tells nothing of its translation.
    text.normalize('NFC').replace(/(?<=\p{L})\u00ad(?=\p{L})/gu, ''),
  );
  const atoms: Atom[] = prose.split('');
  for (const { 0: found, index } of [...prose.matchAll(WORD_OR_CHARACTER)].reverse()) {
    const isWord = /^[\p{L}\p{N}]/u.test(found);
    const characters = [...found.replace(/(?!^)[\u200c\u200d]/g, '')];
    // The text's own "X1" could not be told from a stand-in.
    if (/[xх]\d/i.test(found) || characters.some((one) => SYMBOL.test(one) || isLost(one))) {
      atoms.splice(index, found.length, { ...objectOf(found), isSymbol: !isWord });
    }
  }
  return atoms;
}

function joinMatches(atoms: Atom[], pattern: RegExp): Atom[] {
  const joined = [...atoms];
  for (const { 0: found, index } of [...shownOf(atoms).matchAll(pattern)].reverse()) {
    const parts = atoms.slice(index, index + found.length);
    const isSymbol = parts.filter(isHeld).every((part) => part.isSymbol);
    joined.splice(index, found.length, { ...objectOf(writtenOf(parts)), isSymbol });
  }
  return joined;
}
