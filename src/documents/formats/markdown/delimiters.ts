import type { Piece } from '../format.js';

const TAGS: Record<string, string> = {
  '**': 'strong',
  __: 'strong',
  '~~': 'del',
  '==': 'mark',
  '^^': 'ins',
};

/** Keeps the links and the emphasis of Markdown working after the text around them changed. */
export function repairDelimiters(pieces: Piece[]): Piece[] {
  if (!pieces.some(({ context }) => context === 'markdown')) return pieces;
  const repaired = moveSpacesOut(pieces.flatMap(separateSpaces));
  const open: { at: number; pair: number; results: number }[] = [];
  let results = 0;
  for (const [at, piece] of repaired.entries()) {
    const { delimiter } = piece;
    if (piece.kind === 'result') results++;
    if (delimiter?.opens) open.push({ at, pair: delimiter.pair, results });
    if (!delimiter || delimiter.opens) continue;
    const depth = open.findLastIndex(({ pair }) => pair === delimiter.pair);
    const [opener] = depth < 0 ? [] : open.splice(depth);
    const first = opener && repaired[opener.at];
    if (!first) continue;
    const changedInside = results > opener.results;
    if (delimiter.role !== 'emphasis') {
      if (!changedInside) continue;
      for (const half of [first, piece]) half.text = half.delimiter?.labelled ?? half.text;
      continue;
    }
    const changedAround = [opener.at - 1, at + 1].some((i) => repaired[i]?.kind === 'result');
    const enclosing = open.map((outer) => repaired[outer.at]?.text ?? '');
    if ((changedInside || changedAround) && !emphasises(repaired, opener.at, at, enclosing)) {
      // Markdown cannot express this emphasis, as in `a**"b"**c`, so it is written as HTML.
      const tag = TAGS[piece.text] ?? 'em';
      [first.text, piece.text] = [`<${tag}>`, `</${tag}>`];
    }
  }
  return repaired;
}

function separateSpaces(piece: Piece): Piece[] {
  if (piece.kind !== 'result' || piece.context !== 'markdown') return [piece];
  const [start, end] = [piece.text.search(/\S|$/), piece.text.trimEnd().length];
  const texts = [
    piece.text.slice(0, start),
    piece.text.slice(start, end),
    piece.text.slice(Math.max(start, end)),
  ];
  return texts.filter((text, index) => text || index === 1).map((text) => ({ ...piece, text }));
}

function isSpace(piece: Piece | undefined): boolean {
  return piece?.context === 'markdown' && (piece.kind === 'wrap' || /^\s+$/.test(piece.text));
}

function isEmphasis(piece: Piece | undefined, opens: boolean): boolean {
  return piece?.delimiter?.role === 'emphasis' && piece.delimiter.opens === opens;
}

/** Moves spaces out of emphasis, as `** a**` is none. A doubled one could end a block, and goes. */
function moveSpacesOut(pieces: Piece[]): Piece[] {
  const moved: Piece[] = [];
  const lastWhere = (stops: (piece: Piece) => boolean): number =>
    moved.findLastIndex((piece) => piece.text !== '' && stops(piece));
  for (const piece of pieces) {
    if (isSpace(piece)) {
      const at = lastWhere((other) => !isEmphasis(other, true));
      const before = isSpace(moved[at]) ? ' ' : (moved[at]?.text.at(-1) ?? ' ');
      // A tag alone on a line would start a block of HTML.
      if (!/\s/.test(before))
        moved.splice(at + 1, 0, before === '>' ? { ...piece, text: ' ' } : piece);
    } else if (isEmphasis(piece, false)) {
      const at = lastWhere(() => true);
      moved.splice(isSpace(moved[at]) ? at : moved.length, 0, piece);
    } else {
      const at = piece.kind === 'raw' && /^\s/.test(piece.text) ? lastWhere(() => true) : -1;
      if (isSpace(moved[at])) moved.splice(at, 1);
      moved.push(piece);
    }
  }
  return moved;
}

type Side = 'space' | 'punctuation' | 'letter' | 'clash';

/** CommonMark's flanking rules, which answer no when in doubt. */
function emphasises(pieces: Piece[], open: number, close: number, enclosing: string[]): boolean {
  const marker = pieces[open]?.text ?? '';
  const flanks = (at: number, inwards: 1 | -1): boolean => {
    const inner = sideOf(pieces, at, inwards);
    const outer = sideOf(pieces, at, inwards > 0 ? -1 : 1);
    if (inner === 'space' || inner === 'clash' || outer === 'clash') return false;
    if (outer === 'letter' && (inner !== 'letter' || marker.startsWith('_'))) return false;
    const mayClose = inwards > 0 && outer !== 'space' && (outer === 'letter' || inner !== 'letter');
    return !(mayClose && enclosing.some((other) => other[0] === marker[0]));
  };
  return !enclosing.includes(marker) && flanks(open, 1) && flanks(close, -1);
}

/** What a delimiter has on one side, looking past others that open, or close, along with it. */
function sideOf(pieces: Piece[], at: number, step: 1 | -1): Side {
  const { text: marker = '', delimiter } = pieces[at] ?? {};
  const opens = delimiter?.opens ?? false;
  const inwards = opens === step > 0;
  let passed = false;
  for (let next = at + step, piece; (piece = pieces[next]); next += step) {
    if (piece.text === '') continue;
    if (isSpace(piece)) return 'space';
    if (isEmphasis(piece, opens)) {
      passed = true;
      continue;
    }
    const [character = ''] = step > 0 ? piece.text : [...piece.text.slice(-2)].reverse();
    if (piece.kind === 'raw' && character === marker[0]) return 'clash';
    if (/\s/.test(character)) return 'space';
    if (/[\p{P}\p{S}]/u.test(character)) return 'punctuation';
    return passed ? (inwards ? 'punctuation' : 'clash') : 'letter';
  }
  return 'space';
}
