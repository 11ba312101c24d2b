import { describe, expect, it } from '@jest/globals';
import { checkWellFormed } from './scan.js';
import { PIECE_LENGTH, XmlStream } from './source.js';
import { findElements, textOf } from './tree.js';

const streamOf = (xml) => new XmlStream(() => xml.match(/.{1,1000}/gs));

function* repeated(start, piece, count, end) {
  yield start;
  for (let at = 0; at < count; at++) yield piece;
  yield end;
}

describe('a stream of XML', () => {
  it('is read the same wherever a window ends', () => {
    const tail =
      '<!DOCTYPE r [<!-- <"] --><!ENTITY e "<b>">]><r><?pi <a?><!-- <p> -->' +
      '<p k="a &amp; b">x &lt; y<![CDATA[<p>]]></p></r>';
    for (let inWindow = 0; inWindow <= tail.length; inWindow++) {
      const whole = ' '.repeat(PIECE_LENGTH - inWindow) + tail;
      const xml = streamOf(whole);
      const found = [];
      for (const element of findElements(xml, ({ name }) => name === 'p')) {
        const [{ start, end, value }] = element.attributes;
        found.push(element.start, textOf(xml, element), whole.slice(start, end), value);
      }
      expect(found).toEqual([whole.indexOf('<p k'), 'x < y<p>', 'a &amp; b', 'a & b']);
    }
  });

  it('names the line of a fault, also one that it has read past', () => {
    const rows = '<row/>\n'.repeat(10_000);
    expect(() => checkWellFormed(streamOf(`<r>${rows}&</r>`))).toThrow('line 10001');
    expect(() => checkWellFormed(streamOf(`<r>\n<open>${rows}`))).toThrow('line 2:');
  });

  it('may be longer than it can hold, but no one comment may', () => {
    const text = 'x'.repeat(10_000);
    checkWellFormed(new XmlStream(() => repeated('<r>', `<!--${text}-->`, 2100, '</r>')));
    const long = new XmlStream(() => repeated('<r><!--', text, 2100, '--></r>'));
    expect(() => checkWellFormed(long)).toThrow('more than 20000000 characters');
  });
});

it.each(['\n', '\r\n', '\r'])('names the line of an error, with %j as line end', (lineEnd) => {
  const xml = ['<a>', '<b/>', '', '<c></d>', '</a>'].join(lineEnd);
  expect(() => checkWellFormed(xml)).toThrow('at line 4');
  expect(() => checkWellFormed(new XmlStream(() => [...xml]))).toThrow('at line 4');
});
