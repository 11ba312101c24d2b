import { spawnSync } from 'node:child_process';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { shout } from '../../../../test/support/catalogues.js';
import { mergeOnce } from '../../../../test/support/merging.js';
import { parseProperties } from '../../../documents/formats/properties/parse.js';
import { Unmatched } from './merge.js';

const lines = (write) => (strings) => Object.entries(strings).map(write).join('');
const unit = (state, value) => ({ stringUnit: { state, value } });
const xcode = (value) => JSON.stringify(value, null, 2).replaceAll('": ', '" : ');

/** Each writes a catalogue. A bilingual one takes the sources too. */
const WRITERS = {
  json: (strings) => JSON.stringify({ app: strings }, null, 2),
  yaml: (strings) => stringify({ app: strings, more: 1 }),
  properties: lines(([key, text]) => `${key}=${text}\n`),
  strings: lines(([key, text]) => `/* On ${key} */\n"${key}" = "${text}";\n\n`),
  android: (strings) =>
    `<resources>\n${lines(([key, text]) => `  <string name="${key}">${text}</string>\n`)(strings)}</resources>\n`,
  resx: (strings) =>
    `<root>\n${lines(([key, text]) => `  <data name="${key}"><value>${text}</value></data>\n`)(strings)}</root>\n`,
};

describe.each(Object.keys(WRITERS))('%s', (format) => {
  const write = WRITERS[format];

  it("fills in another's file by key, and then follows its source", () => {
    const theirs = write({ c: 'Drei', b: '', own: 'Eigen', d: 'Vier' });
    const source = { a: 'One', c: 'Three', b: 'Two', d: 'Four', e: 'Five' };
    const first = mergeOnce(write(source), { text: theirs, record: undefined }, { format });
    expect(first).toMatchObject({
      text: write({ a: 'ONE', c: 'Drei', b: 'TWO', own: 'Eigen', d: 'Vier', e: 'FIVE' }),
      sent: ['One', 'Two', 'Five'],
      replaced: [],
    });
    expect(mergeOnce(write({ c: 'Third', b: 'Two' }), first, { format })).toMatchObject({
      text: write({ c: 'THIRD', b: 'TWO', own: 'Eigen' }),
      sent: ['Third'],
      replaced: [expect.stringContaining('Drei'), expect.stringContaining('Vier')],
    });
  });

  it('keeps every edit under its key, whatever happens to the others', () => {
    const keys = fc.shuffledSubarray([...'abcdef'], { minLength: 1 });
    const round = fc.record({ keys, changed: keys, edited: keys });
    const property = fc.property(fc.array(round, { minLength: 2, maxLength: 4 }), (rounds) => {
      let [run, source, wanted] = [undefined, {}, {}];
      for (const [at, { keys, changed, edited }] of rounds.entries()) {
        const before = source;
        const textOf = (key) =>
          (changed.includes(key) ? undefined : before[key]) ?? `text ${key}${'x'.repeat(at)} end`;
        source = Object.fromEntries(keys.map((key) => [key, textOf(key)]));
        const stays = (key) => source[key] === before[key];
        const lost = Object.keys(wanted).filter(
          (key) => !stays(key) && wanted[key].startsWith('mine'),
        );
        run = mergeOnce(write(source), run, { format });
        expect(run.sent).toEqual(keys.filter((key) => !stays(key)).map((key) => source[key]));
        expect(run.replaced).toHaveLength(lost.length);
        for (const key of lost) expect(run.replaced.join()).toContain(wanted[key]);
        wanted = Object.fromEntries(
          keys.map((key) => [key, stays(key) ? wanted[key] : shout(source[key])]),
        );
        expect(run.text).toBe(write(wanted));
        for (const key of edited) if (key in wanted) wanted[key] = `mine ${key}${at}`;
        run.text = write(wanted);
      }
    });
    fc.assert(property, { seed: 20_261_231, numRuns: 15 });
  });
});

const fill = (format, source, text, options = {}, engine = shout) =>
  mergeOnce(source, { text, record: undefined }, { format, ...options }, engine);

it("adds sections and plural forms with the output's indentation, and keeps its comments", () => {
  const source =
    'en:\n  a: One\n  new:\n    b: |\n      Two\n      lines\n  n:\n    one: "%{count} cat"\n    other: "%{count} cats"\n';
  const theirs =
    '# By Ana\nes-ES:\n    a: Uno # checked\n    n:\n        one: gato\n        other: gatos\n';
  const { text } = fill('yaml', source, theirs, { targetLang: 'es' });
  expect(text).toMatch(/^# By Ana\nes-ES:\n {4}a: Uno # checked\n/);
  expect(parse(text)['es-ES']).toEqual({
    a: 'Uno',
    new: { b: 'TWO\nLINES\n' },
    n: { one: 'gato', many: '%{count} CATS', other: 'gatos' },
  });
});

it('keeps the items of a list, and the translation of a renamed key', () => {
  const first = fill('json', '{"l": ["A", "B"], "k": "Key"}', '{"l": ["a", "b"], "k": "Clave"}');
  const second = mergeOnce('{"l": ["N", "A", "B"], "r": "Key"}', first, { format: 'json' });
  expect(second).toMatchObject({ sent: ['N'], replaced: [] });
  expect(JSON.parse(second.text)).toEqual({ l: ['N', 'a', 'b'], r: 'Clave' });
});

it('lists a list that a person has sorted, rather than mix up its items', () => {
  const first = mergeOnce('{"l": ["a", "b"]}', undefined, { format: 'json' });
  const sorted = { ...first, text: '{"l": ["B", "A"]}' };
  expect(mergeOnce('{"l": ["a", "c"]}', sorted, { format: 'json' })).toMatchObject({
    text: '{"l": ["A", "C"]}',
    replaced: ['"l": ["B", "A"]'],
  });
});

it('keeps an old translation until its new one is finished', () => {
  const first = fill('json', '{"a": "One"}', '{"a": "Uno"}');
  const failing = (source) => (source === 'Bad' ? null : shout(source));
  const source = '{"a": "Bad", "b": "Two"}';
  const partial = mergeOnce(source, first, { format: 'json' }, failing);
  expect([JSON.parse(partial.text), partial.replaced]).toEqual([{ a: 'Uno', b: 'TWO' }, []]);
  expect(mergeOnce(source, partial, { format: 'json' })).toMatchObject({
    sent: ['Bad'],
    replaced: ['"a": "Uno"'],
  });
});

it('leaves alone a file that has none of the keys', () => {
  expect(() => fill('json', '{"a": "One"}', '{"name": "app"}')).toThrow(Unmatched);
});

it("fills a PO file's empty, fuzzy and missing entries, with the plural forms of its header", () => {
  const header =
    'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Plural-Forms: nplurals=1; plural=0;\\n"\n\n';
  const entry = (id, text = '', above = '') => `${above}msgid "${id}"\nmsgstr "${text}"\n\n`;
  const plural = 'msgid "Cat"\nmsgid_plural "Cats"\nmsgstr[0] ""\nmsgstr[1] ""\n';
  const source = entry('One') + entry('Two') + entry('Three') + plural;
  const theirs =
    header +
    entry('One', 'Eins') +
    entry('Two', '', '# Ask\n') +
    entry('Three', 'Dry', '#, fuzzy\n');
  expect(fill('po', source, theirs)).toMatchObject({
    text: `${header}${entry('One', 'Eins')}${entry('Two', 'TWO', '# Ask\n')}${entry('Three', 'THREE')}msgid "Cat"\nmsgid_plural "Cats"\nmsgstr[0] "CATS"\n\n`,
    replaced: [expect.stringContaining('Dry')],
  });
});

it('revives the obsolete entry of a string that has come back', () => {
  const stays = '#~ msgid "Old"\n#~ msgstr "Alt"\n';
  const theirs = `#~ msgctxt "a"\n#~ msgid ""\n#~ "One"\n#~ msgstr "Eins"\n\n${stays}`;
  expect(fill('po', 'msgctxt "a"\nmsgid "One"\nmsgstr ""\n', theirs)).toMatchObject({
    text: `msgctxt "a"\nmsgid ""\n"One"\nmsgstr "Eins"\n\n${stays}`,
    sent: [],
  });
});

it('translates the units of an XLIFF file that are missing, or for another source', () => {
  const file = (units) =>
    `<xliff version="1.2"><file original="a"><body>${units}</body></file></xliff>`;
  const unitOf = (id, source, target = '') =>
    `<trans-unit id="${id}"><source>${source}</source>${target && `<target>${target}</target>`}</trans-unit>`;
  const source = file(unitOf(1, 'One') + unitOf(2, 'Two') + unitOf(3, 'Three'));
  const { text, sent, replaced } = fill(
    'xliff',
    source,
    file(unitOf(1, 'One', 'Eins') + unitOf(2, 'Old', 'Alt')),
  );
  expect(text.match(/(?<=>)\w+(?=<)/g).join(' ')).toBe('One Eins Two TWO Three THREE');
  expect([sent, replaced]).toEqual([['Two', 'Three'], [unitOf(2, 'Old', 'Alt')]]);
});

it('adds a language to a string catalogue, and notices a changed source under the same key', () => {
  const catalogue = (english, more) =>
    xcode({
      sourceLanguage: 'en',
      strings: {
        Open: {
          localizations: { de: unit('translated', 'Öffnen'), fr: unit('translated', 'Ouvrir') },
        },
        title: { localizations: { ...more, en: unit('translated', english) } },
      },
    });
  const first = fill('xcstrings', catalogue('Home'), catalogue('Home'));
  expect(first.text).toBe(catalogue('Home', { de: unit('needs_review', 'HOME') }));
  const edited = catalogue('Start', { de: unit('translated', 'Heim') });
  expect(mergeOnce(edited, { ...first, text: edited }, { format: 'xcstrings' })).toMatchObject({
    text: catalogue('Start', { de: unit('needs_review', 'START') }),
    replaced: [expect.stringContaining('Heim')],
  });
});

/** A first run, a person's edit of its output, and a second run. */
function rerun(format, source, edit, next = source, options = {}) {
  const first = mergeOnce(source, undefined, { format });
  return mergeOnce(next, { ...first, text: edit(first.text) }, { format, ...options });
}

it.each([
  ['json', '{"a": "Go on !"}', '{"a": "GO ON\u00a0!"}'],
  ['properties', 'a=Go on\n', 'a=GO ON \n'],
  ['markdown', 'Go on !\n', 'GO ON\u00a0!\n'],
])('keeps a correction of a space in %s when the engine changes', (format, source, text) => {
  expect(rerun(format, source, () => text, source, { redo: true })).toMatchObject({
    text,
    sent: [],
  });
});

const xliff = (source, target = '') =>
  `<xliff version="1.2"><file><body><trans-unit id="1"><source>${source}</source>${target}</trans-unit></body></file></xliff>`;

it.each([
  ['xliff', xliff('One <x id="a"/>\n two')],
  ['android', '<resources><string name="a">One <a\n href="x">two</a></string></resources>'],
])('keeps a correction in %s when a checkout changes the line ends', (format, source) => {
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const run = rerun(format, source, (text) => crlf(text.replace('ONE', 'Eins')), crlf(source));
  expect(run).toMatchObject({ text: expect.stringContaining('Eins'), sent: [] });
});

it.each([
  ['json', '{"l": [{"a": "One"}]}', '{"l": [{"b": "One"}]}'],
  ['json', '{"l": [["One"], ["Two"]]}', '{"l": [["One", "Two"]]}'],
  ['yaml', 'l:\n  - a: One\n', 'l:\n  - b: One\n'],
])('gives a list in %s the new shape of its source', (format, source, next) => {
  expect(rerun(format, source, (text) => text.replace('ONE', 'Eins'), next)).toMatchObject({
    text: next.replace('One', 'Eins').replace('Two', 'TWO'),
    sent: [],
  });
});

it.each([
  [
    'a removed key',
    'x: One\na: Two\n',
    'x: |\n  Eins\na: Zwei # ok\n',
    'x: One\n',
    'x: |\n  Eins\n# ok\n',
  ],
  [
    'a new block',
    'x: One\n',
    'x: Eins # ok\n',
    'x: |\n  Two\n  lines\n',
    '# ok\nx: |\n  TWO\n  LINES\n',
  ],
  ['an empty value', 'x: One\n', 'x: # ok\n', 'x: One\n', 'x: ONE # ok\n'],
])('keeps the comment of %s out of the values of YAML', (_, source, theirs, next, text) => {
  expect(mergeOnce(next, fill('yaml', source, theirs), { format: 'yaml' }).text).toBe(text);
});

it('refuses a value that its place in the output would change', () => {
  expect(() => fill('yaml', 's:\n  x: One, two\n  a: Two\n', 's: {a: Zwei}\n')).toThrow(
    'the value of ["s","x"] does not fit',
  );
});

it.each(['app', 'nav', 'faq'])('does not take the only section %s for a locale', (key) => {
  expect(fill('yaml', `${key}:\n  a: One\nb: Two\n`, `${key}:\n  a: Eins\n`).text).toBe(
    `${key}:\n  a: Eins\nb: TWO\n`,
  );
});

it('updates the last of two equal keys, which is the one that programs read', () => {
  const first = fill('properties', 'a=One\n', 'a=Alt\na=Eins\n');
  expect(mergeOnce('a=Two\n', first, { format: 'properties' }).text).toBe('a=Alt\na=TWO\n');
});

it.each([
  ['', '<!DOCTYPE resources [<!ENTITY app "X">]>\n'],
  [
    '<!DOCTYPE resources [<!ENTITY b "Y">]>',
    '<!DOCTYPE resources [<!ENTITY app "X"><!ENTITY b "Y">]>',
  ],
])('declares the namespaces and entities of a new string after %j', (prolog, wanted) => {
  const [old, added] = [
    '<string name="a">Eins</string>',
    '<string name="b">HI <xliff:g>&app;</xliff:g></string>',
  ];
  const source = `<!DOCTYPE resources [<!ENTITY app "X">]><resources xmlns:xliff="urn:x" xmlns:tools="urn:t">${old}${added}</resources>`;
  expect(fill('android', source, `${prolog}<resources>${old}</resources>`).text).toBe(
    `${wanted}<resources xmlns:xliff="urn:x">${old}\n${added}</resources>`,
  );
});

it('translates a unit of XLIFF that is only prepared, or has other placeholders', () => {
  const second = (segment) =>
    `<xliff version="2.0"><file id="f"><unit id="u">${segment}</unit></file></xliff>`;
  const pairs = [
    [xliff('<g id="1">One</g>'), xliff('<g id="1">One</g>', '<target><g id="1"/></target>')],
    [xliff('One <x id="b"/>'), xliff('One <x id="a"/>', '<target>Eins <x id="a"/></target>')],
    [
      second('<segment><source>One</source></segment>'),
      second('<segment state="initial"><source>One</source><target>One</target></segment>'),
    ],
  ];
  for (const [source, theirs] of pairs) expect(fill('xliff', source, theirs).text).toContain('ONE');
});

it('translates an obsolete entry that was fuzzy and has come back', () => {
  const theirs = '#, fuzzy\n#~| msgid "On"\n#~ msgid "One"\n#~ msgstr "An"\n';
  expect(fill('po', 'msgid "One"\nmsgstr ""\n', theirs).text).toBe('msgid "One"\nmsgstr "ONE"\n');
});

it.each([
  ['', 'nplurals=2'],
  ['"Language: de\\n"\n"Plural-Forms: nplurals=1; plural=0;\\n"\n', 'nplurals=1'],
  ['"Language: ja\\n"\n"Plural-Forms: nplurals=1; plural=0;\\n"\n', 'nplurals=2'],
])('keeps the header of a PO file that has nothing else, for a source with %j', (fields, rule) => {
  const source = `msgid ""\nmsgstr ""\n${fields}\nmsgid "One"\nmsgstr ""\n`;
  const theirs = '# By Ana\nmsgid ""\nmsgstr ""\n"Last-Translator: Ana\\n"\n';
  const { text, replaced } = fill('po', source, theirs);
  for (const part of [theirs, rule, 'Language: de', '"ONE"']) expect(text).toContain(part);
  expect(replaced).toEqual([]);
});

const poPlural = (one, other) =>
  `msgid "Cat"\nmsgid_plural "Cats"\nmsgstr[0] "${one}"\nmsgstr[1] "${other}"\n`;
const poFile = (one, other) =>
  `msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n${poPlural(one, other)}`;
const androidPlural = (one, other) =>
  `<resources><plurals name="a"><item quantity="one">${one}</item><item quantity="other">${other}</item></plurals></resources>`;
const segmented = (...targets) =>
  `<xliff version="2.0"><file id="f"><unit id="u">${['Cat', 'Cats'].map((source, at) => (targets[at] ? `<segment state="translated"><source>${source}</source><target>${targets[at]}</target></segment>` : `<segment><source>${source}</source></segment>`)).join('')}</unit></file></xliff>`;
const xcodePlural = (one, other) => {
  const forms = (...units) => ({ variations: { plural: { one: units[0], other: units[1] } } });
  const de = forms(unit('translated', one), unit(other ? 'needs_review' : 'new', other));
  const en = forms(unit('translated', 'Cat'), unit('translated', 'Cats'));
  return xcode({ sourceLanguage: 'en', strings: { a: { localizations: { de, en } } } });
};

it.each([
  ['po', poPlural('', ''), poFile],
  ['android', androidPlural('Cat', 'Cats'), androidPlural],
  ['xliff', segmented(), segmented],
  ['xcstrings', xcodePlural('Katze', ''), xcodePlural],
])('fills the empty part of a value in %s, and keeps the other', (format, source, write) => {
  const failed = fill(format, source, write('Katze', ''), {}, () => null);
  expect(failed.text).toBe(write('Katze', ''));
  const run = mergeOnce(source, failed, { format });
  expect(run).toMatchObject({ text: write('Katze', 'CATS'), replaced: [] });
  expect(mergeOnce(source, run, { format, redo: true })).toMatchObject({
    text: run.text,
    sent: [],
  });
});

describe('a unit of XLIFF 2 that the output cuts into other segments', () => {
  const format = 'xliff';
  const file = (...parts) =>
    `<xliff version="2.0" trgLang="de"><file id="f"><unit id="u">${parts.join('')}</unit></file></xliff>`;
  const segment = (source, target) =>
    target
      ? `<segment state="translated"><source>${source}</source><target>${target}</target></segment>`
      : `<segment><source>${source}</source></segment>`;
  const space = '<ignorable><source> </source></ignorable>';
  const whole = file(segment('One. Two. Three.'));
  const cut = (last) => file(segment('One. Two.', 'Eins. Zwei.'), space, segment('Three.', last));

  it.each([
    ['more', whole, cut],
    ['fewer', file(segment('One. '), segment('Two. '), segment('Three.')), cut],
    ['as many', file(segment('One. '), segment('Two. Three.')), cut],
    [
      'no ignorable',
      file(segment('One.'), space, segment('Two. Three.')),
      (last) => file(segment('One. Two. ', 'Eins. Zwei. '), segment('Three.', last)),
    ],
  ])('gets only its empty segment filled, once: %s', (_, source, write) => {
    const failed = fill(format, source, write(), {}, () => null);
    expect(failed.text).toBe(write());
    const run = mergeOnce(source, failed, { format });
    expect(run).toMatchObject({ text: write('THREE.'), sent: ['Three.'], replaced: [] });
    expect(mergeOnce(source, run, { format })).toMatchObject({ text: run.text, sent: [] });
  });

  it('is filled if it was cut after a run', () => {
    expect(rerun(format, whole, () => cut())).toMatchObject({
      text: cut('THREE.'),
      sent: ['Three.'],
      replaced: [],
    });
  });

  it('is kept if it is complete, and replaced when its source changes', () => {
    const run = fill(format, whole, cut('Drei.'));
    expect(run).toMatchObject({ text: cut('Drei.'), sent: [] });
    expect(mergeOnce(file(segment('Four.')), { ...run, text: cut() }, { format })).toMatchObject({
      text: file(segment('Four.', 'FOUR.')),
      replaced: [expect.stringContaining('Eins')],
    });
  });
});

describe('the Plural-Forms of a PO file that has entries', () => {
  const options = { format: 'po', targetLang: 'cs' };
  const header = (fields = '') =>
    `msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n${fields}\n`;
  const rule = (value) => `"Plural-Forms: ${value}\\n"\n`;
  const czech = rule('nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);');
  const english = rule('nplurals=2; plural=(n != 1);');
  const one = (text = '') => `msgid "One"\nmsgstr "${text}"\n\n`;
  const source = one() + poPlural('', '');
  const isValid = (input) => spawnSync('msgfmt', ['-c', '-o', '-', '-'], { input }).status === 0;

  it.each([
    ['no header', ''],
    ['no rule', header()],
    ["a template's blank", header(rule('nplurals=INTEGER; plural=EXPRESSION;'))],
    ["a template's rule", header(english)],
  ])('is set with its first plural, if it has %s', (_, head) => {
    const run = fill('po', source, head + one('Jedna'), options);
    for (const part of [czech, '"Jedna"', 'msgstr[2] "CATS"']) expect(run.text).toContain(part);
    expect(isValid(run.text)).toBe(true);
    expect(mergeOnce(source, run, options)).toMatchObject({ text: run.text, sent: [] });
  });

  it('is not set while no plural is written', () => {
    const theirs = header() + one('Jedna');
    expect(fill('po', source, theirs, options, () => null).text).not.toContain('Plural-Forms');
    expect(fill('po', one(), theirs, options).text).toBe(theirs);
  });

  it('is followed if its plurals do, though it names no language', () => {
    const dog = (...forms) => poPlural(...forms).replaceAll('Cat', 'Dog');
    const theirs = `${header(english)}${dog('Pes', 'Psi')}\n`;
    const { text } = fill('po', `${dog('', '')}\n${poPlural('', '')}`, theirs, options);
    expect(text.trim()).toBe((theirs + poPlural('CAT', 'CATS')).trim());
    expect(isValid(text)).toBe(true);
  });
});

it('gives a kept Android string the formatted="false" of its source', () => {
  const file = (text, more = '') =>
    `<resources><string name="a"${more}>${text}</string></resources>`;
  const [format, off] = ['android', ' formatted="false"'];
  const theirs = fill(format, file('One'), file('Eins', ' note="x"'));
  expect(mergeOnce(file('One', off), theirs, { format })).toMatchObject({
    text: file('Eins', ` note="x"${off}`),
    sent: [],
  });
  const own = rerun(format, file('One'), String, file('One', off));
  expect(own).toMatchObject({ text: file('ONE', off), sent: [] });
  expect(mergeOnce(file('One', off), own, { format, redo: true }).sent).toEqual(['One']);
});

it.each([
  ['properties', 'a=One\nb=Two\n', '# On b\nb=Zwei\n', '# On b\nb=Zwei\na=ONE\n'],
  ['properties', 'a=One\nb=Two\n', '# File\n\nb=Zwei\n', '# File\n\na=ONE\nb=Zwei\n'],
  ['yaml', 'a: One\nb: Two\n', '# On b\nb: Zwei\n', '# On b\nb: Zwei\na: ONE\n'],
])('puts no new key of %s between a comment and its entry', (format, source, theirs, text) => {
  expect(fill(format, source, theirs).text).toBe(text);
});

it.each([
  ['a=One\nb=Two\n', 'a=Eins\\', { a: 'Eins', b: 'TWO' }],
  ['a=One\nb=Two\n', 'a=Eins\\\n', { a: 'Eins', b: 'TWO' }],
  ['a=One\nb=Two\n', 'a=Eins\\\\', { a: 'Eins\\', b: 'TWO' }],
])('merges %j into %j, where a last backslash continues nothing', (source, theirs, values) => {
  const properties = parseProperties(fill('properties', source, theirs).text);
  expect(Object.fromEntries(properties.map(({ key, text }) => [key, text]))).toEqual(values);
});
