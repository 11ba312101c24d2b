import { describe, expect, it } from '@jest/globals';
import { attributeOf, childElements } from './nodes.js';
import { findElements, parseXml, textOf } from './tree.js';

const sliceOf = (xml, { start, end }) => xml.slice(start, end);

describe('parseXml', () => {
  it('gives the offsets of elements, their content and their attributes', () => {
    const xml = `<?xml version="1.0"?><a k = 'x &amp; >'><!-- <no> --><b/>1&#50;<![CDATA[&lt;]]></a >\n`;
    const root = parseXml(xml);
    expect(sliceOf(xml, root)).toBe(xml.slice(21, -1));
    expect(sliceOf(xml, root.content)).toBe('<!-- <no> --><b/>1&#50;<![CDATA[&lt;]]>');
    expect(sliceOf(xml, attributeOf(root, 'k'))).toBe('x &amp; >');
    expect(attributeOf(root, 'k').value).toBe('x & >');
    expect(childElements(root).map((child) => sliceOf(xml, child))).toEqual(['<b/>']);
    expect(textOf(xml, root)).toBe('12&lt;');
  });

  it('names elements by their namespace, whatever prefix the document uses', () => {
    const xml =
      '<a xmlns="urn:one" xmlns:z="urn:one" z:k="" k=""><z:b/><z:c xmlns:z="urn:two"/></a>';
    const root = parseXml(xml, { prefixes: new Map([['urn:one', 'o:']]) });
    expect([root, ...childElements(root)].map(({ name }) => name)).toEqual(['o:a', 'o:b', 'z:c']);
    expect(root.attributes.slice(2).map(({ name }) => name)).toEqual(['o:k', 'k']);
  });

  it.each(['<!--> note <-->', '<!---> note -->', '<!---->'])('skips the comment %s', (comment) => {
    const xml = `<a>One${comment} two</a>`;
    expect(textOf(xml, parseXml(xml))).toBe('One two');
  });

  it.each([
    ['&#55357;&#56832;', '😀'],
    ['&#xD83D;&#xde00;', '😀'],
    ['&#55176;&#55357;&#56832;', '히😀'],
    ['&#55357;!', '\ufffd!'],
    ['&amp;#55357;&amp;#56832;', '&#55357;&#56832;'],
  ])('reads %s as %s', (written, text) => {
    const xml = `<a k="${written}">${written}</a>`;
    const root = parseXml(xml);
    expect([textOf(xml, root), attributeOf(root, 'k').value]).toEqual([text, text]);
  });

  it('skips a DTD and expands none of its entities', () => {
    const xml = `<!DOCTYPE a [<!-- it's --><!ENTITY e "]>ha"><!ENTITY f SYSTEM "f.txt">]><a>&e;&f;</a>`;
    expect(textOf(xml, parseXml(xml))).toBe('&e;&f;');
  });

  it.each([
    ['', 'line 1: it has no root element'],
    ['<a>\n<b>\n</a>', 'line 3: the end tag should be </b>'],
    ['<a></ab>', 'should be </a>'],
    ['<a>\n<b>', 'line 2: <b> is never closed'],
    ['<a/></a>', 'closes nothing'],
    ['<a/><a/>', 'second root'],
    ['x<a/>', 'outside the root'],
    ['<a>1 < 2</a>', 'must be written as &lt;'],
    ['<a>R&D</a>', 'must be written as &amp;'],
    ['<a k=1/>', 'bad attribute'],
    ['<a k="" k=""/>', 'repeats k'],
    ['<a>\x01</a>', 'XML forbids'],
    ['<a>&#x1;</a>', 'XML forbids'],
    ['<a><!-- </a>', 'a comment is never closed'],
    ['<a><![CDATA[</a>', 'CDATA section is never closed'],
    ['<!DOCTYPE a [<a/>', 'DOCTYPE is never closed'],
    ['<a>'.repeat(300), 'nested more than 256 deep'],
  ])('refuses faulty XML with the cause (%#)', (xml, message) => {
    expect(() => parseXml(xml)).toThrow(message);
  });
});

describe('findElements', () => {
  it('gives the outermost elements that are wanted', () => {
    const xml = '<a>0<p>1<p>2</p></p><b><p>3</p></b></a>';
    const found = [...findElements(xml, ({ name }) => name === 'p')];
    expect(found.map((element) => textOf(xml, element))).toEqual(['12', '3']);
  });
});
