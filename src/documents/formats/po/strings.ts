import type { ValueStyle } from '../../layout.js';

const UNESCAPED: Record<string, string> = {
  n: '\n',
  r: '\r',
  t: '\t',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
  '"': '"',
  '\\': '\\',
};
const ESCAPED = new Map(
  Object.entries(UNESCAPED).map(([letter, character]) => [character, `\\${letter}`]),
);
const BYTE = String.raw`\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2})`;
const ESCAPE = new RegExp(String.raw`((?:${BYTE}){1,400})|\\(.)`, 'gs');

/** Decodes what is between two quotes. Undefined if it has an unknown escape. */
export function readString(written: string): string | undefined {
  let isValid = true;
  const text = written.replace(ESCAPE, (_, bytes: string | undefined, letter: string) => {
    if (bytes) return Buffer.from(bytes.split('\\').slice(1).map(byteOf)).toString();
    isValid &&= letter in UNESCAPED;
    return UNESCAPED[letter] ?? '';
  });
  return isValid ? text : undefined;
}

function byteOf(digits: string): number {
  return digits.startsWith('x') ? parseInt(digits.slice(1), 16) : parseInt(digits, 8);
}

/** As gettext writes it without wrapping: text of several lines starts with `""`. */
export function writeString(text: string, { lineBreak = '\n' }: ValueStyle): string {
  const lines = text.split(/(?<=\n)/).map(quote);
  return (lines.length > 1 ? ['""', ...lines] : lines).join(lineBreak);
}

export function quote(line: string): string {
  // eslint-disable-next-line no-control-regex
  return `"${line.replace(/[\x07-\r"\\]/g, (character) => ESCAPED.get(character) ?? character)}"`;
}
