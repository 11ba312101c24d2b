import { type Encoded, type Held, type Span, STAND_IN } from './encode.js';

interface Token {
  text: string;
  path: Span[];
  spaceBefore: boolean;
  held?: Held;
}

/** The tokens from `start` up to `end`, of which `weight` characters are bound to the span. */
interface Run {
  span: Span;
  start: number;
  end: number;
  weight: number;
}

const PIECE = new RegExp(
  [
    String.raw`\[\[(?<spans>[^\]]*)\]\]`,
    String.raw`\[(?<blank>\d*)\]`,
    String.raw`${STAND_IN}(?<standIn>\d+)z`,
    '(?<space> )',
    String.raw`(?<word>(?:\\.|(?!${STAND_IN}\d+z)[^ [])+)`,
  ].join('|'),
  'gi',
);

/** Turns Apertium's output back into a segment. Undefined if a held text or a span got lost. */
export function decode(output: string, encoded: Encoded): string | undefined {
  const tokens = readTokens(output, encoded);
  const held = tokens.flatMap((token) => token.held ?? []);
  if (held.length !== encoded.held.length || new Set(held).size !== held.length) return undefined;
  tokens.forEach((token, at) => {
    token.spaceBefore = isSpaced(tokens[at - 1], token, encoded.plain);
  });
  const placed = new Set<Span>();
  const text = render(tokens, 0, placed);
  return placed.size === encoded.paths.length ? text : undefined;
}

function readTokens(output: string, encoded: Encoded): Token[] {
  const tokens: Token[] = [];
  let path: Span[] = [];
  let spaceBefore = false;
  for (const { groups: { spans, blank, standIn, space, word } = {} } of output.matchAll(PIECE)) {
    const held = encoded.held[Number(blank || standIn)];
    // A word made of several, such as "del", names all their spans, and can only be in one.
    if (spans) path = encoded.paths[Math.max(...spans.split(';').map(Number))] ?? [];
    else if (space) spaceBefore = true;
    else if (held) tokens.push({ ...held, held });
    else if (word) tokens.push({ text: word.replace(/\\(.)/g, '$1'), path, spaceBefore });
    if (held || word) spaceBefore = false;
  }
  return tokens;
}

/** Apertium leaves the spaces of the words that it drops, so the source has the last word. */
function isSpaced(left: Token | undefined, right: Token, source: string): boolean {
  if (left === undefined) return false;
  if (left.held && right.held) {
    const [before, after] = [left.held.spaceAfter, right.held.spaceBefore];
    return /\s/.test(left.text + right.text) ? before && after : before || after;
  }
  if (right.held) return right.held.spaceBefore;
  const closer = /^[.,;:!?)%'-]/.exec(right.text)?.[0];
  if (closer && !source.includes(` ${closer}`)) return false;
  if (left.held) return left.held.spaceAfter;
  const opener = /[(¿¡-]$/.exec(left.text)?.[0];
  return right.spaceBefore && (!opener || source.includes(`${opener} `));
}

/** Writes tokens that share `depth` spans, without the space before the first. */
function render(tokens: Token[], depth: number, placed: Set<Span>): string {
  const runs = new Map(bestRuns(tokens, depth).map((run) => [run.start, run]));
  let text = '';
  for (let at = 0, token = tokens[0]; token; token = tokens[at]) {
    if (at > 0 && token.spaceBefore) text += ' ';
    const run = runs.get(at);
    if (run) {
      placed.add(run.span);
      text += run.span.open + render(tokens.slice(at, run.end), depth + 1, placed) + run.span.close;
    } else {
      text += token.text;
    }
    at = run?.end ?? at + 1;
  }
  return text;
}

/** A span whose words were parted by another span's keeps the longest stretch of them. */
function bestRuns(tokens: Token[], depth: number): Run[] {
  const best = new Map<Span, Run>();
  let run: Run | undefined;
  for (const [at, { path, text }] of tokens.entries()) {
    const span = path[depth];
    if (span === undefined) continue;
    if (run?.span !== span) run = { span, start: at, end: at, weight: 0 };
    run.end = at + 1;
    run.weight += text.length;
    if (run.weight > (best.get(span)?.weight ?? -1)) best.set(span, run);
  }
  return [...best.values()];
}
