import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { assemble } from '../../assembly/assemble.js';
import { sampleOf } from '../../detection/sample.js';
import { split } from '../../splitting/split.js';
import { scanXml } from '../../syntax/xml/scan.js';

const OPTIONS = {
  format: 'xml',
  maxSegmentCharacters: 500,
  newlines: 'split',
  sourceLang: 'en',
  shield: true,
};
const shout = (source) => source.toUpperCase();

function run(document, more = {}, engine = shout) {
  const { segments, layout } = split(document, { ...OPTIONS, ...more });
  const results = segments.map((segment) => ({ ...segment, result: engine(segment.source) }));
  return { sources: segments.map(({ source }) => source), output: assemble(layout, results, 'es') };
}

it.each([
  ['xml', (text) => `<p>${text}</p>`],
  ['android', (text) => `<resources><string name="a">${text}</string></resources>`],
])('keeps an emoji that %s has as two references', (format, write) => {
  expect(run(write('Well done &#55357;&#56832;'), { format })).toEqual({
    sources: ['Well done 😀'],
    output: write('WELL DONE 😀'),
  });
});

describe('xml', () => {
  it.each([
    ['<d><t k="a b">One</t> <t>Two <b>big</b> cats</t></d>', {}, ['One', 'Two <x1>big</x1> cats']],
    ['<d><p>Type <code>cat</code></p><programlisting>cat</programlisting></d>', {}, ['Type <x1/>']],
    ['<p>Type <code>cat</code></p>', { ignoreTags: ['x'] }, ['Type <x1>cat</x1>']],
    ['<svg><style>a { fill: red }</style><text>One</text></svg>', {}, ['One']],
    ['<hat><style>Plain</style><cmd>Wear it</cmd></hat>', {}, ['Plain', 'Wear it']],
    ['No <b>root</b> here', {}, ['No <x1>root</x1> here']],
    ['<x id="7"></x> has <x id="9">%d</x> cats', { ignoreTags: ['x'] }, ['<x1/> has <x2/> cats']],
    ['<d><k><k>a</k>b</k><t>One</t></d>', { ignoreTags: ['k'] }, ['One']],
    ['<p>It was</p><p> late.</p>', {}, ['It was', 'late.']],
    ['<p>It was</p><p> late.</p>', { nonSplittingTags: ['p'] }, ['<x1>It was</x1><x2> late.</x2>']],
    ['<p>One<br/>two</p>', { splittingTags: ['br'] }, ['One', 'two']],
    [
      '<d><p><a>One</a> <b>two</b></p><p>Three</p></d>',
      { outlineDetection: false, splittingTags: ['p'] },
      ['<x1>One</x1> <x2>two</x2>', 'Three'],
    ],
    ['<p>R&amp;D at &firm; <!-- c -->now</p>', {}, ['R&D at <x1/> <x2/>now']],
    ['<p><![CDATA[A <b>big</b> & cat]]></p>', {}, ['A <x1/>big<x2/> & cat']],
  ])('reads %s with %j', (document, xml, sources) => {
    expect(run(document, { xml }).sources).toEqual(sources);
  });

  it('keeps attributes and ignored elements, and escapes results', () => {
    const { output } = run('<p k="v">a &lt; <x id="1">b</x></p>', { xml: { ignoreTags: ['x'] } });
    expect(output).toBe('<p k="v">A &lt; <x id="1">b</x></p>');
  });

  it('splits at line ends unless they are joined', () => {
    expect(run('<p>It was\n  late</p>').sources).toEqual(['It was', 'late']);
    expect(run('<p>It was\n  late</p>', { newlines: 'join' })).toEqual({
      sources: ['It was late'],
      output: '<p>IT WAS\n  LATE</p>',
    });
  });

  it('declares the charset in which results are written', () => {
    expect(run('<?xml version="1.0" encoding="ISO-8859-1"?><p>é</p>').output).toBe(
      '<?xml version="1.0" encoding="UTF-8"?><p>É</p>',
    );
  });

  it('refuses ill-formed XML', () => {
    expect(() => run('<p>One <b>two</p>')).toThrow('the end tag should be </b>');
  });

  it('detects the language of a document that is longer than the sample', () => {
    const document = `<d><p>${'La casa es muy grande y tiene un jardín. '.repeat(9000)}</p></d>`;
    expect(sampleOf(document, 'xml').passages[0]).toMatch(/^La casa/);
  });

  it('comes back exactly from an echo, and keeps its elements whatever an engine returns', () => {
    const soup = (pieces) => fc.array(fc.constantFrom(...pieces)).map((all) => all.join(''));
    const documents = soup(
      'one ¦Two. ¦\n¦<b>x. Y</b>¦<e/>¦&amp;¦&e;¦<![CDATA[a ] <i>b]]>¦<!--c-->¦{n}'.split('¦'),
    ).map((body) => `<d><p>${body}</p></d>`);
    const attacks = soup([']', ']]>', '>', '<b>', '&', '\0', '\uffff', '\ud800', 'a']);
    const names = (xml) => [...scanXml(xml)].flatMap(({ name }) => name ?? []);
    const property = fc.property(documents, attacks, (document, attack) => {
      const options = { maxSegmentCharacters: 12, newlines: 'join' };
      expect(run(document, options, (source) => source).output).toBe(document);
      const { output } = run(document, options, (source) => attack + source + attack);
      expect(names(output)).toEqual(names(document));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('xml with a syntax of its own', () => {
  it.each([
    ['<resources><!-- a --><string name="a">It\\\'s</string></resources>', 'Android'],
    ['<resources><plurals name="a"/></resources>', 'Android'],
    ['<root><resheader name="version"><value>2.0</value></resheader></root>', '.resx'],
    ['<root><data name="a" xml:space="preserve"><value>b</value></data></root>', '.resx'],
    ['<plist version="1.0"><dict><key>a</key></dict></plist>', '.stringsdict'],
    ['<!DOCTYPE TS><TS version="2.1"><context/></TS>', 'Qt'],
    ['<xliff version="1.2"><file/></xliff>', 'format xliff'],
    ['<tmx version="1.4"><header/></tmx>', 'TMX'],
  ])('refuses %s by name', (document, name) => {
    expect(() => run(`<?xml version="1.0"?>\n${document}`)).toThrow(name);
  });

  it.each(['<resources><book name="a">One</book></resources>', '<root><data>One</data></root>'])(
    'takes %s',
    (document) => expect(run(document).sources).toEqual(['One']),
  );

  it.each([
    '<p>word <b translate="no">cat</b> <i its:translate="no">cat</i></p>',
    '<p>&lt;a href="cat"&gt;word&lt;/a&gt; &lt;code&gt;cat&lt;/code&gt; word</p>',
    '<p><![CDATA[<!-- cat --><style>cat</style> word <code>cat</code>]]></p>',
    '<p><![CDATA[word <b translate="no">cat</b> <i class="notranslate">cat</i>]]></p>',
  ])('changes only the prose of %s', (document) => {
    expect(run(document).output).toBe(document.replaceAll('word', 'WORD'));
  });
});
