import MarkdownIt, { type StateBlock, type StateInline, type Token } from 'markdown-it';
import { DocumentError } from '../../document.js';
import { MAX_NESTING, MAX_SEGMENTS } from '../../../platform/limits.js';
import { checkNesting } from '../nesting.js';

/** The parser fills up short rows, so a small table can have a great many cells. */
const MAX_BLOCK_TOKENS = 20 * MAX_SEGMENTS;

/** One turn of the inline tokenizer. markdown-it keeps no offsets, so they come from these. */
export interface Step {
  start: number;
  /** The end of the text or, inside a link, of its label. */
  limit: number;
  /** The index of the first token that the step makes, if it makes any. */
  token: number;
}

/** What the rules below record about one document. */
export interface Trace {
  [key: string | symbol]: unknown;
  /** The column at which a line's innermost block starts, past any quote and list markers. */
  columns: Map<number, number>;
  steps: Map<Token[], Step[]>;
  /** Work left. Brackets and quotes cost their depth times their length. */
  budget: number;
}

export function newTrace(document: string): Trace {
  return { columns: new Map(), steps: new Map(), budget: 1_000_000 + 8 * document.length };
}

function chargeBudget(trace: Trace, work: number): void {
  trace.budget -= work;
  if (trace.budget >= 0) return;
  throw new DocumentError(
    'too_large',
    'The Markdown has too many nested or unclosed brackets and quotes for its length. ' +
      'Close or escape them, or send it with the format text.',
  );
}

function traceBlock(state: StateBlock, line: number, _end: number, silent: boolean): boolean {
  const trace = state.env as Trace;
  chargeBudget(trace, 4);
  if (state.tokens.length > MAX_BLOCK_TOKENS) {
    throw new DocumentError(
      'too_large',
      `The Markdown has too many blocks and table cells for the limit of ${MAX_SEGMENTS} segments. ` +
        'Send it in several requests.',
    );
  }
  if (silent) return false;
  checkNesting(state.level);
  const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
  trace.columns.set(line, start - ((state.eMarks[line - 1] ?? -1) + 1));
  return false;
}

function traceInline(state: StateInline, silent: boolean): boolean {
  checkNesting(state.level);
  if (silent) return false;
  const { steps } = state.env as Trace;
  // Pending text becomes a token first, unless it is only the spaces that a line end takes.
  const flushes = state.src[state.pos] === '\n' ? /[^ ]/.test(state.pending) : state.pending !== '';
  const token = state.tokens.length + (flushes ? 1 : 0);
  if (state.pos === 0) steps.set(state.tokens, []);
  steps.get(state.tokens)?.push({ start: state.pos, limit: state.posMax, token });
  return false;
}

/** Widespread additions to CommonMark that hold no prose, by the type of token that they make. */
const EXTENSIONS = Object.entries({
  // A task's box, an alert's kind, a footnote's label and a container's fence start a line.
  label: /(?<=^|\n)(?:\[[ xX]\](?= )|\[![A-Za-z]{1,20}\](?!\()|\[\^[^\s\]]{1,64}\]:|:{3}.*)/y,
  invisible: /\[\^[^\s\]]{1,64}\](?!\()|\{#[\w-]{1,100}\}/y,
  // Mathematics, and the names of emoji.
  object:
    /\$\$[^$]+\$\$|(?<!\w)\$(?![\s{])[^$\n`]{1,200}(?<!\s)\$(?![\w{])|(?<!\w):[a-z][\w+-]{1,40}:(?!\w)/y,
  // The rest of a bare URL, whose underscores and stars are not emphasis.
  address: /(?<=[A-Za-z]):\/\/[^\s<>[\]`\\]*[^\s<>[\]`\\*_~.,:;!?)]/y,
});

function extension(state: StateInline, silent: boolean): boolean {
  if (silent || !'[{$:'.includes(state.src.charAt(state.pos))) return false;
  for (const [type, pattern] of EXTENSIONS) {
    pattern.lastIndex = state.pos;
    if (!pattern.test(state.src) || pattern.lastIndex > state.posMax) continue;
    state.push(type, '', 0);
    state.pos = pattern.lastIndex;
    return true;
  }
  return false;
}

// Past its own limit markdown-it drops text with no error, so our limit must be the lower.
export const parser = new MarkdownIt({ html: true, maxNesting: 2 * MAX_NESTING });
parser.core.ruler.enableOnly(['normalize', 'block']);
// As on GitHub, `- a | b` starts a list that may hold a table, so the table rule moves down.
const [table] = parser.block.ruler.getRules('');
if (table) parser.block.ruler.before('lheading', 'late_table', table, { alt: ['paragraph'] });
parser.block.ruler.disable('table');
parser.block.ruler.before('table', 'trace', traceBlock, { alt: ['blockquote'] });
parser.inline.ruler.before('text', 'trace', traceInline);
parser.inline.ruler.after('text', 'extension', extension);
parser.inline.ruler2.disable('fragments_join');
// Nothing is rendered: every destination is markup, and stays as it is.
parser.validateLink = () => true;
parser.normalizeLink = (url) => url;

const { helpers } = parser;
parser.helpers = {
  ...helpers,
  parseLinkLabel(state, start, disableNested) {
    const end = helpers.parseLinkLabel(state, start, disableNested);
    chargeBudget(state.env as Trace, (end < 0 ? state.posMax : end) - start);
    return end;
  },
};
