import { expect, it } from '@jest/globals';
import { LargeFile } from './large-file.js';

const ROWS = Array.from({ length: 6000 }, (_, at) => `row ${at} é ${'x'.repeat(at % 90)}`);

/** Translates the column `text` into capitals. */
function shouted(format, piped) {
  const job = { input: '-', output: '-', format, language: 'de', piped };
  const file = new LargeFile(job, {}, { columns: ['text'] }, '');
  const answersOf = ({ texts }) => texts.map((text) => ({ result: text.toUpperCase() }));
  return Array.from(file.parts(), (part) => file.write(part, answersOf(part))).join('');
}

it.each([
  ['a BOM, CRLF and semicolons', 'csv', '\ufeffid;text\r\n', (cell) => `a;${cell}\r\n`],
  ['a title and empty rows', 'csv', 'List;\n\nid;text\n', (cell) => `a;${cell}\n;\n\n`],
  ['CR, and quoted line ends', 'csv', 'id,text\r', (cell) => `a,"${cell}\r\n""1"""\r`],
  ['a BOM, CRLF and empty lines', 'jsonl', '\ufeff', (cell) => `{"text":"${cell}"}\r\n\r\n`],
])('keeps each row in its place in a file with %s', (_, format, head, line) => {
  const [source, wanted] = [ROWS, ROWS.map((row) => row.toUpperCase())].map(
    (cells) => head + cells.map(line).join(''),
  );
  expect(shouted(format, Buffer.from(source)) === wanted).toBe(true);
});

it.each(['', 'a'])('adds no BOM to UTF-8, wherever a block ends (%#)', (shift) => {
  const source = `text,wide\n1,${shift}${'é'.repeat(140_000)}\n`;
  expect(shouted('csv', Buffer.from(source)).slice(0, 4)).toBe('text');
});
