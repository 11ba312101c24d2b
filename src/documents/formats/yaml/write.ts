import type { ValueStyle } from '../../layout.js';

/** What only double quotes can hold. */
// eslint-disable-next-line no-control-regex
const NEEDS_ESCAPE = /[\0-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** What a parser of YAML 1.1, such as Ruby's or Python's, or of 1.2 would not take for a string. */
const OTHER_TYPE =
  /^(?:y|n|yes|no|true|false|on|off|null|~|=|<<|\.inf|\.nan|\+\.inf|[+.]?\.?\d[\da-fox_:.,+ tz-]*|\.)$/i;
const BREAKS_PLAIN = /^[\s\-?:,[\]{}#&*!|>'"%@`]|^\.\.\.|:\s|\s#|[\s:]$|^$/;

/** Keeps a scalar's style if the text allows it, and otherwise takes double quotes. */
export function writeScalar(text: string, style: ValueStyle): string {
  const { quoting, lineBreak = '\n' } = style;
  if (quoting === 'literal' || quoting === 'folded') {
    const lines = quoting === 'folded' ? fold(text, style.width) : text;
    // An empty line gets no indentation.
    return lines.replace(/\n(?=(\n)?)/g, (_, empty) =>
      empty ? lineBreak.replaceAll(' ', '') : lineBreak,
    );
  }
  if (text.search(NEEDS_ESCAPE) < 0) {
    if (quoting === 'single') return `'${text.replaceAll("'", "''")}'`;
    if (quoting === 'plain' && isPlain(text)) return text;
    if (quoting === 'flow' && isPlain(text) && !/[,:?[\]{}]/.test(text)) return text;
  }
  return JSON.stringify(text).replace(
    NEEDS_ESCAPE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function isPlain(text: string): boolean {
  return !BREAKS_PLAIN.test(text) && !OTHER_TYPE.test(text);
}

/** After `>`, a line end between two lines that are not indented reads as a space. */
function fold(text: string, width: number | undefined): string {
  let followsFoldable = false;
  const lines = text.split('\n').map((line) => {
    if (line === '') return line;
    const isFoldable = !/^[ \t]/.test(line);
    const gap = isFoldable && followsFoldable ? '\n' : '';
    followsFoldable = isFoldable;
    return gap + (isFoldable && width ? wrap(line, width) : line);
  });
  return lines.join('\n');
}

function wrap(line: string, width: number): string {
  const [first = '', ...words] = line.split(/(?<=\S) (?=\S)/);
  let [wrapped, column] = [first, first.length];
  for (const word of words) {
    const fits = column + 1 + word.length <= width;
    wrapped += (fits ? ' ' : '\n') + word;
    column = word.length + (fits ? column + 1 : 0);
  }
  return wrapped;
}
