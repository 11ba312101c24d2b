import { describe, expect, it } from '@jest/globals';
import { assemble } from '../assembly/assemble.js';
import { split } from '../splitting/split.js';
import { hasManyForms } from '../syntax/messages/plurals.js';
import { correctedResult, correctionKeys } from './apply.js';
import { keyOf, shapeOf } from './codes.js';
import { readCorrections } from './read-corrections.js';
import { TMX_END, tmxStart, tmxUnit } from './tmx.js';
import { XLIFF_END, xliffStart, xliffUnit } from './xliff.js';

const EN_ES = { sourceLang: 'en', targetLang: 'es' };
const OPTIONS = {
  ...EN_ES,
  format: 'text',
  maxSegmentCharacters: 500,
  newlines: 'auto',
  shield: true,
};

const entriesIn = ({ batches }) =>
  batches.flatMap(({ json, ...pair }) => JSON.parse(json).map((entry) => ({ ...pair, ...entry })));
const readFile = (text, wanted = {}, encoding = 'utf8') =>
  readCorrections({ file: Buffer.from(text, encoding) }, wanted);
const pairsIn = (read) =>
  entriesIn(read)
    .map(({ source, target }) => [source, target])
    .sort();
const listed = (pairs, languages = EN_ES) =>
  readCorrections({ list: pairs.map(([source, target]) => ({ source, target })) }, languages);
const shout = (text) =>
  text.replace(/<\/?x\d+\/?>|\p{L}/gu, (one) => (one[1] ? one : one.toUpperCase()));

/** As admission does it, with an engine that writes capitals. */
function translate(text, read, more = {}) {
  const options = { ...OPTIONS, ...more };
  const byKey = new Map(entriesIn(read).map((entry) => [entry.key, entry]));
  const { segments, layout } = split(text, { ...options, correctedKeys: [...byKey.keys()] });
  const keys = correctionKeys(segments, hasManyForms(options.targetLang));
  const results = segments.map((segment, at) => {
    const found = keys[at].map((key) => byKey.get(key)).find(Boolean);
    return {
      ...segment,
      result: (found && correctedResult(segment, found)) ?? shout(segment.source),
    };
  });
  return assemble(layout, results, options.targetLang);
}

it('keeps the keys that are stored', () => {
  const shape = shapeOf(
    ' <b>Send  {n} `a` <i>files</i> to [us](u), %1$s **now**: https://a.b/c.</b> ',
  );
  expect(shape).toBe(
    'Send \ufffc \ufffc \ufff9files\ufffb to \ufff9us\ufffb, \ufffc \ufff9now\ufffb: \ufffc.',
  );
  expect([keyOf('Save'), keyOf('Save', '2, 3')]).toEqual([
    '57d371c3fcfae8acc23ebcc92751163e',
    'c85fded0b3f1a201474d2c4b3adabe53',
  ]);
});

describe('a correction', () => {
  it.each([
    ['text', 'Hi {{user}}!', ['Hi {name}!', '¡Hola, {name}!'], '¡Hola, {{user}}!'],
    ['text', 'Move {a} to {b}', ['Move %s to %s', 'A %2$s va %1$s'], 'A {b} va {a}'],
    [
      'html',
      '<p>Press <em>Save</em> &amp; go</p>',
      ['Press **Save** & go', '**Guarda** & <ve>'],
      '<p><em>Guarda</em> &amp; &lt;ve&gt;</p>',
    ],
    [
      'markdown',
      '# See [the\u00a0guide](b.md)',
      ['See <a href="a">the guide</a>', 'Ve <a href="a">la guía</a>'],
      '# Ve [la guía](b.md)',
    ],
    ['markdown', '**Save**', ['<b>Save</b>', '<b>Guardar</b>'], '**Guardar**'],
    ['json', '{"a": "**Save**"}', ['Save', 'Guardar'], '{"a": "**Guardar**"}'],
    [
      'json',
      '{"a": "Open a_b.json now"}',
      ['Open a_b.json now', 'Abre ya a_b.json'],
      '{"a": "Abre ya a_b.json"}',
    ],
    [
      'json',
      '{"a": "Saved.\\nGo on?"}',
      ['Saved.\nGo on?', 'Hecho.\n¿Sigo?'],
      '{"a": "Hecho.\\n¿Sigo?"}',
    ],
    [
      'text',
      'One here. Two here. And three. Four.',
      ['Two here.', 'Dos.'],
      'ONE HERE. Dos. AND THREE. FOUR.',
    ],
    [
      'markdown',
      'Go. Then *stop*\nhere. Done.',
      ['Then _stop_ here.', '_Para_.'],
      'GO. *Para*. DONE.',
    ],
  ])('gets the marks of %s: %s', (format, text, pair, expected) => {
    expect(translate(text, listed([pair]), { format })).toBe(expected);
  });

  it('serves an engine that shields nothing', () => {
    const read = listed([['Hi {name}!', '¡Hola, {name}!']]);
    expect(translate('Hi %s!', read, { shield: false })).toBe('¡Hola, %s!');
  });

  it.each(['Hi {a} {b}!', 'Hi <b>you</b>!', 'Hi!', 'hi {a}!'])('does not serve %s', (text) => {
    expect(translate(text, listed([['Hi {name}!', '¡Hola, {name}!']]))).not.toContain('Hola');
  });

  it('of a paragraph wins over that of its sentence, however long the paragraph is', () => {
    const paragraph = 'First comes this. Then comes that. At last it ends.';
    const read = listed([
      [paragraph, 'Todo.'],
      ['Then comes that.', 'Luego.'],
    ]);
    for (const maxSegmentCharacters of [20, 500])
      expect(translate(paragraph, read, { maxSegmentCharacters })).toBe('Todo.');
  });

  it('keeps the plural forms of a language apart', () => {
    const source = '{n, plural, one {# file} other {# files}}';
    const target = '{n, plural, one {# файл} few {# файла} many {# файлов} other {# файла}}';
    const options = { format: 'json', targetLang: 'ru' };
    const languages = { ...EN_ES, targetLang: 'ru' };
    const text = JSON.stringify({ a: source });
    expect(JSON.parse(translate(text, listed([[source, target]], languages), options)).a).toBe(
      target,
    );
    expect(translate(text, listed([['%d files', '%d файлов']], languages), options)).not.toContain(
      'файлов',
    );
  });

  it.each([
    ['Hi {name}', 'Hola', 'the target lacks {name}'],
    ['Hi {name}', 'Hola {name} {nombre}', 'the target has {nombre} more often'],
    ['Hi <b>you</b>', 'Hola <b>tú', 'the target lacks <b>…</b>'],
    ['Hi', 'Hola <x1>', 'the target has half of a pair'],
    ['Hi', ' ', 'the target is empty'],
    ['Hi', 'a'.repeat(600), 'the target is over its limit of 520'],
    ['Hi', 'a\0', 'the target has a control character'],
  ])('is refused for %s → %.20s', (source, target, reason) => {
    expect(() =>
      listed([
        ['A', 'B'],
        [source, target],
      ]),
    ).toThrow(`entries[1]: ${reason}`);
  });
});

describe('a review file', () => {
  const reviewed = (text, options, review) => {
    const { segments } = split(text, { ...OPTIONS, ...options });
    const units = segments.map((segment, index) =>
      xliffUnit({ ...segment, index, result: review(segment), corrected: false }, segment.note),
    );
    return xliffStart('a', 'en', options.targetLang ?? 'es') + units.join('') + XLIFF_END;
  };
  const approve = (xml) => xml.replaceAll('needs-review-translation', 'final');
  /** Another word order, and every word changed. */
  const rewrite = ({ source, note }) =>
    source
      .replace(/^(\w+) (.*)$/s, '$2 $1')
      .replace(/(?<![<\w/])\p{L}+/gu, (word) => `${word}é${note?.length ?? ''}`);

  it.each([
    [
      'markdown',
      'See **the [guide](a.md)** or `npm i`, at https://a.b/c & <b>un</b>believable <x1/>.\n\n' +
        'Long one. '.repeat(80),
    ],
    [
      'html',
      '<p title="A title">Press <a href="a">one</a> or <a href="b">two</a>,<br>then {n} of {n}.</p>',
    ],
    [
      'json',
      '{"a": "Copy %s to %s, 100% of a_b.json &amp; :name", "b_one": "{{count}} file", "b_other": "{{count}} files"}',
    ],
    ['srt', '1\n00:00:01,000 --> 00:00:02,000\nWe <i>go</i> there\nat noon.\n'],
  ])('of %s comes back with every mark in place, also by way of TMX', (format, text) => {
    const options = { format, targetLang: 'ru' };
    const { segments, layout } = split(text, { ...OPTIONS, ...options });
    const expected = assemble(
      layout,
      segments.map((one) => ({ ...one, result: rewrite(one) })),
      'ru',
    );
    const read = readFile(approve(reviewed(text, options, rewrite)));
    expect(read.skipped).toEqual([]);
    expect(translate(text, read, options)).toBe(expected);

    const units = entriesIn(read).map((entry) => tmxUnit({ ...entry, updatedAt: new Date(0) }));
    expect(translate(text, readFile(tmxStart() + units.join('') + TMX_END), options)).toBe(
      expected,
    );
  });

  it('gives only its reviewed units, and names the line of a faulty one', () => {
    const xml = reviewed('One {a}.\nTwo {b}.\nThree.', { newlines: 'split' }, ({ source }) =>
      shout(source),
    );
    for (const lineEnd of ['\n', '\r\n', '\r']) {
      expect(() => readFile(xml.replaceAll('\n', lineEnd))).toThrow(
        'Line 5 is skipped: it is not marked as final',
      );
    }
    const read = readFile(
      xml
        .replace('id="0"', 'id="0" approved="yes"')
        .replace(/state="[^>]*>TWO <ph.*ph>/, 'state="signed-off">Dos'),
    );
    expect(pairsIn(read)).toEqual([['One {a}.', 'ONE {a}.']]);
    expect(read.skipped).toMatchObject([
      { where: 'Line 9', reason: 'the target lacks {b}' },
      { where: 'Line 13' },
    ]);
  });

  it('is read after a tool has segmented it, or made XLIFF 2 of it', () => {
    const one = `<xliff version="1.2"><file source-language="EN_us" target-language="es"><body><group>
      <trans-unit id="1"><source>A <bpt id="1">[</bpt>b<ept id="1">]</ept>. C <x id="2"/>.</source>
      <target state="final"><mrk mtype="seg" mid="1">D <x id="2"/>.</mrk> <mrk mtype="seg" mid="2"><bpt id="1">[</bpt>E<ept id="1">]</ept>.</mrk></target>
      <alt-trans><target>No</target></alt-trans></trans-unit></group></body></file></xliff>`;
    const two = `<xliff version="2.0" srcLang="en-US" trgLang="es"><file><unit id="1">
      <segment state="reviewed"><source>A <pc id="1">b</pc>. C <ph id="2"/>.</source>
      <target>D <ph id="2"/>. <sc id="1"/>E<ec startRef="1"/>.</target></segment>
      <segment state="translated"><source>F</source><target>G</target></segment></unit></file></xliff>`;
    for (const xml of [one, two]) {
      expect(entriesIn(readFile(xml))).toMatchObject([
        {
          sourceLang: 'en-US',
          targetLang: 'es',
          source: 'A <x1>b</x1>. C <x2/>.',
          target: 'D <x2/>. <x1>E</x1>.',
        },
      ]);
    }
  });
});

describe('a file of corrections', () => {
  const tmx = `\ufeff<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
    <tmx version="1.4"><header srclang="EN-GB"/><body><tu>
      <tuv lang="fr"><seg>Chat <bpt i="7" x="2">b</bpt>noir<ept i="7">b</ept> <ph>%s</ph></seg></tuv>
      <tuv xml:lang="en-gb"><seg><ph>%s</ph> <bpt i="1" x="2">b</bpt>black<ept i="1">b</ept> cat</seg></tuv>
      <tuv xml:lang="pt-PT"><seg>Gato <hi x="2">preto</hi> <ph>%s</ph></seg></tuv>
    </tu></body></tmx>`;

  it('gives each language of TMX, or the one that is asked for', () => {
    const source = '%s <x2>black</x2> cat';
    expect(entriesIn(readFile(tmx, {}, 'utf16le'))).toMatchObject([
      { sourceLang: 'en-GB', targetLang: 'fr', source, target: 'Chat <x2>noir</x2> %s' },
      { sourceLang: 'en-GB', targetLang: 'pt-PT', source, target: 'Gato <x2>preto</x2> %s' },
    ]);
    const asked = readFile(tmx, { sourceLang: 'fr', targetLang: 'en' }, 'utf16le');
    expect(entriesIn(asked)).toMatchObject([{ sourceLang: 'fr', targetLang: 'en-GB' }]);
    expect(() => readFile(tmx, { targetLang: 'pt-BR' }, 'utf16le')).toThrow('for other languages');
  });

  it('matches codes that have no id by their content, or else by their order', () => {
    const unit = (source, target) =>
      `<tmx><body><tu><tuv lang="en"><seg>${source}</seg></tuv><tuv lang="es"><seg>${target}</seg></tuv></tu></body></tmx>`;
    const read = (target) => pairsIn(readFile(unit('<ut>a</ut> to <ut>b</ut>', target)))[0][1];
    expect(read('<ut>b</ut> de <ut>a</ut>')).toBe('<x2/> de <x1/>');
    expect(read('<ut>c</ut> a <ut>d</ut>')).toBe('<x1/> a <x2/>');
  });

  it('may be a sheet, where the later of two targets wins and the earlier is reported', () => {
    const read = readFile(
      'Review\r\nSpanish;English\r\n"Sí; claro";Yes\r\n;No\r\nVale;Yes\r\n',
      EN_ES,
    );
    expect(pairsIn(read)).toEqual([['Yes', 'Vale']]);
    expect(read.skipped.slice(0, 2)).toEqual([
      { where: 'Line 4', text: 'No', reason: 'the target is empty' },
      { where: 'Line 3', text: 'Yes', reason: 'line 5 has another target for its source' },
    ]);
  });

  it.each([
    ['<tmx>\n<body>\n<tu></body></tmx>', /line 3/i],
    ['<?xml version="1.0"?><resources/>', /neither TMX nor XLIFF/],
    ['a,b', /For CSV, set sourceLang/],
  ])('is refused if it is %j', (text, message) => {
    expect(() => readFile(text)).toThrow(message);
  });
});
