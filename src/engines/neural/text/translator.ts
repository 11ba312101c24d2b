import { isIdeographic, isUnspaced } from '../../../documents/scripts.js';
import { sentenceRules } from '../../../documents/splitting/abbreviations.js';
import { EngineError, type LanguagePair } from '../../engine.js';
import { faultOf, shapedLike } from './answers.js';
import {
  type Alphabet,
  type Atom,
  type Held,
  isHeld,
  objectOf,
  OPEN,
  readAtoms,
  shownOf,
  writtenOf,
} from './atoms.js';
import { aroundLoneTags, clauseCut, cutAt, middleCut, sentencesOf, wrapLike } from './cuts.js';
import { locate, type Span } from './locate.js';
import { objectsOf, withObjects, withStandIns } from './stand-ins.js';

export interface SentenceModel extends Alphabet {
  fits(sentence: string): boolean;
  /** Undefined if the answer did not end. */
  translate(sentence: string): Promise<string | undefined>;
}

/** The positions of two tags that belong together. */
type Pair = [open: number, close: number];

/** How often a sentence with a bad answer is halved, before its segment's attempt fails. */
const MOST_HALVINGS = 2;
/** An object is no part of a sentence if it comes before its capital, or after its end. */
const BEFORE_SENTENCE = /^\ufffc\s*\ufff9*\p{Lu}/u;
const AFTER_SENTENCE = /[.!?:。！？]\ufffb*\s*\ufffc$/u;
const BETWEEN_WORDS = /^(?:[^\s\ufff9][\p{L}\p{N}]|\p{L}\ufffc)$/u;
/** After bullets and stray signs, but not after the sign that begins "-5", ".5" or ".NET". */
const START_OF_WORDS = /[^\s,;:.•*–—-]|[–-](?=\.?\d)|(?<!\.)\.(?=[\p{L}\d])/u;

/** Takes one segment through a model that knows only single sentences of plain text. */
export class Translator {
  private readonly answers = new Map<string, Promise<string | undefined>>();

  /** With `keepsOrder`, marks stay in the source's order, as `%s` and `%d` must. */
  constructor(
    private readonly model: SentenceModel,
    private readonly pair: LanguagePair,
    private readonly keepsOrder: boolean,
  ) {}

  async translate(text: string): Promise<string> {
    const sentences = sentencesOf(readAtoms(text, this.model), sentenceRules(this.pair.source));
    const results = await Promise.all(sentences.map((one) => this.sentence(one, 0)));
    return results.map(writtenOf).reduce((all, next) => this.join(all, next), '');
  }

  private join(before: string, after: string): string {
    const { source, target } = this.pair;
    if (isIdeographic(target)) return before.replace(/(?<=[。！？]) $/, '') + after;
    const needsSpace = isUnspaced(source) && /\S$/.test(before) && /^\S/.test(after);
    return before + (needsSpace ? ' ' : '') + after;
  }

  private async pieces(atoms: Atom[], cuts: number[], halvings: number): Promise<Atom[]> {
    const pieces = cutAt(atoms, cuts).map((piece) => this.sentence(piece, halvings));
    const needsSpaces = isUnspaced(this.pair.source) && !isUnspaced(this.pair.target);
    return (await Promise.all(pieces)).reduce((all, next) => {
      const seam = shownOf([...all.slice(-1), ...next.slice(0, 1)]);
      return needsSpaces && BETWEEN_WORDS.test(seam) ? [...all, ' ', ...next] : [...all, ...next];
    });
  }

  /** Sets aside what the model need not see, and cuts what is too long for it. */
  private async sentence(atoms: Atom[], halvings: number): Promise<Atom[]> {
    const shown = shownOf(atoms);
    if (!/\p{L}/u.test(shown)) return atoms;
    const cuts = [...aroundLoneTags(atoms), ...edgesOf(atoms, shown)];
    if (cuts.length > 0) return this.pieces(atoms, cuts, halvings);
    if (!this.model.fits(withStandIns(atoms)))
      return this.pieces(atoms, [middleCut(shown)], halvings);

    // The phrases are asked for now, so that they can share the sentence's batch.
    const pairs = outerPairs(atoms);
    const phrases = Promise.all(
      pairs.map(([open, close]) => this.ask(atoms.slice(open + 1, close))),
    );
    const [answer] = await Promise.all([this.ask(atoms), phrases]);
    const fault = faultOf(answer, withStandIns(atoms));
    const result = withObjects(this.shaped(atoms, fault ? '' : (answer as string)), atoms);
    if (fault || !this.hasObjects(atoms, result))
      return this.inParts(atoms, result, halvings, fault);

    const { marked, unplaced } = await this.withPairs(atoms, result);
    if (unplaced.length === 0 && this.isInOrder(atoms, marked)) return wrapLike(shown, marked);
    return this.sentence(
      await this.withPairsAsObjects(atoms, unplaced.length > 0 ? unplaced : pairs, halvings),
      halvings,
    );
  }

  /** A phrase that cannot be found is translated by itself, and stands in its sentence as an object. */
  private async withPairsAsObjects(
    atoms: Atom[],
    pairs: Pair[],
    halvings: number,
  ): Promise<Atom[]> {
    const lastFirst = pairs.toSorted(([a], [b]) => b - a);
    const phrases = await Promise.all(
      lastFirst.map(([open, close]) => this.sentence(atoms.slice(open, close + 1), halvings)),
    );
    const simpler = [...atoms];
    for (const [at, [open, close]] of lastFirst.entries()) {
      simpler.splice(open, close + 1 - open, objectOf(writtenOf(phrases[at] as Atom[])));
    }
    return simpler;
  }

  /** Greedy search would give the same bad answer again, so the model gets less at a time. */
  private inParts(
    atoms: Atom[],
    result: Atom[],
    halvings: number,
    fault?: string,
  ): Promise<Atom[]> {
    const shown = shownOf(atoms);
    const held = atoms.filter(isHeld);
    if (held.length > 0) {
      const lost = objectsOf(atoms).filter((object) => !result.includes(object));
      const culprits = lost.length > 0 ? lost : held;
      const at = atoms.indexOf(culprits[culprits.length >> 1] as Held);
      const clause = clauseCut(shown);
      return this.pieces(atoms, clause === undefined ? [at, at + 1] : [clause], halvings);
    }
    if (halvings < MOST_HALVINGS && shown.length > 20) {
      return this.pieces(atoms, [middleCut(shown)], halvings + 1);
    }
    const message = `The model's answer ${fault ?? 'has a placeholder that the source lacks'}.`;
    throw new EngineError('passing', 'answer_rejected', message);
  }

  /** Puts the pairs of `source` around their words in `result`. A long phrase is surer, so it goes first. */
  private async withPairs(
    source: Atom[],
    result: Atom[],
  ): Promise<{ marked: Atom[]; unplaced: Pair[] }> {
    const marked = [...result];
    const place = async ([open, close]: Pair): Promise<boolean> => {
      const inner = source.slice(open + 1, close);
      const [own, text] = [shownOf(inner), shownOf(marked)];
      const translated = shownOf(withObjects((await this.ask(inner)) ?? '', inner));
      const span = locate(text, [translated, own], (open / source.length) * text.length);
      if (!span) return false;
      const { start, end } = withPunctuation(text, span, own);
      const inside = await this.withPairs(inner, marked.slice(start, end));
      if (inside.unplaced.length > 0 || !this.hasObjects(inner, inside.marked)) return false;
      marked.splice(
        start,
        end - start,
        source[open] as Held,
        ...inside.marked,
        source[close] as Held,
      );
      return true;
    };
    const unplaced: Pair[] = [];
    for (const pair of outerPairs(source).sort((a, b) => b[1] - b[0] - (a[1] - a[0]))) {
      if (!(await place(pair))) unplaced.push(pair);
    }
    return { marked, unplaced };
  }

  private ask(atoms: Atom[]): Promise<string | undefined> {
    const sentence = withStandIns(atoms).trim();
    const answer = this.answers.get(sentence) ?? this.model.translate(sentence);
    this.answers.set(sentence, answer);
    return answer;
  }

  private shaped(source: Atom[], answer: string): string {
    return shapedLike(withStandIns(source), answer, this.pair.target);
  }

  private hasObjects(source: Atom[], result: Atom[]): boolean {
    const [wanted, found] = [objectsOf(source), objectsOf(result)];
    const isWhole = wanted.length === found.length && wanted.every((one) => found.includes(one));
    return isWhole && this.isInOrder(wanted, found);
  }

  private isInOrder(source: Atom[], result: Atom[]): boolean {
    const held = source.filter(isHeld);
    return !this.keepsOrder || result.filter(isHeld).every((one, at) => one === held[at]);
  }
}

/** Where to cut off white space, symbols and a pair around the whole. */
function edgesOf(atoms: Atom[], shown: string): number[] {
  const [first, last] = [atoms[0], atoms.at(-1)];
  const isWrapped = isHeld(first) && first.partner === atoms[shown.search(/\ufffb[.:!?]?$/)];
  const isBefore = isHeld(first) && (first.isSymbol || BEFORE_SENTENCE.test(shown));
  const isAfter = isHeld(last) && (last.isSymbol || AFTER_SENTENCE.test(shown));
  const start = isBefore || (isWrapped && first.partner) ? 1 : shown.search(START_OF_WORDS);
  const end = isAfter ? shown.length - 1 : shown.replace(/[,;]$/, '').trimEnd().length;
  return [start, end].filter((at) => at > 0 && at < atoms.length);
}

/** Those that are in no other. */
function outerPairs(atoms: Atom[]): Pair[] {
  const pairs: Pair[] = [];
  for (let at = 0; at < atoms.length; at++) {
    const atom = atoms[at];
    if (isHeld(atom) && atom.shown === OPEN)
      pairs.push([at, (at = atoms.indexOf(atom.partner as Held))]);
  }
  return pairs;
}

/** Widens a span over the signs that its source has at its edges, as in "(optional)". */
function withPunctuation(text: string, { start, end }: Span, source: string): Span {
  const [before = '', after = ''] = [/^\p{P}*/u, /\p{P}*$/u].map((edge) => edge.exec(source)?.[0]);
  return {
    start: text.endsWith(before, start) ? start - before.length : start,
    end: text.startsWith(after, end) ? end + after.length : end,
  };
}
