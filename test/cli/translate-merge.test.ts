import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { FanfoldProcess } from '../support/process.js';

const fleet = new Fleet();
let api, customer, cwd;

async function translate(args, env = { FANFOLD_URL: api.url, FANFOLD_KEY: customer.key }) {
  const all = ['translate', '--from', 'en', ...args];
  const command = fleet.add(new FanfoldProcess(all, { HOME: cwd, ...env }, { cwd }));
  return { code: await command.exited, stdout: command.stdout, stderr: command.stderr };
}

function put(files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(cwd, name)), { recursive: true });
    fs.writeFileSync(join(cwd, name), content);
  }
}

const read = (name) => fs.readFileSync(join(cwd, name), 'utf8');
const usage = async () => {
  const { requests, inputCharacters } = await customer.usage();
  return [requests, inputCharacters];
};

beforeAll(async () => {
  await fleet.open({ ENGINE_TEST_SHIELD: 'true' });
  api = await fleet.start('all');
});
beforeEach(async () => {
  cwd = fs.mkdtempSync(join(tmpdir(), 'merge-'));
  customer = await fleet.customer(api);
});
afterAll(() => fleet.close());

it('keeps ten corrections in another checkout, and bills the one paragraph that changed', async () => {
  const args = ['docs', '--to', 'es', '-o', 'i18n/{lang}/{path}'];
  const page = Array.from({ length: 12 }, (_, n) => `Sentence ${n} is here.\n`).join('\n');
  put({ 'docs/a.md': page, 'docs/gone.md': 'Gone' });
  await translate(args);
  const [requests, characters] = await usage();
  const first = cwd;
  fs.cpSync(first, (cwd = fs.mkdtempSync(join(tmpdir(), 'merge-'))), { recursive: true });
  const corrected = read('i18n/es/a.md').replace(/SENTENCE (\d) IS HERE/g, 'Frase $1');
  // Git for Windows checks files out with other line ends.
  put({ 'i18n/es/a.md': corrected.replaceAll('\n', '\r\n') });
  put({ 'docs/a.md': page.replace('Sentence 11 is here', 'Changed') });
  fs.rmSync(join(cwd, 'docs/gone.md'));

  const check = await translate([...args, '--check'], {});
  expect([check.code, ...check.stdout.trim().split('\n')]).toEqual([
    1,
    'i18n/es/a.md is out of date: 1 paragraph to translate.',
    expect.stringMatching(/^i18n\/es\/gone\.md is left as it is, but its source docs\/gone\.md/),
  ]);
  expect((await translate([...args, '--force'])).code).toBe(0);
  const merged = corrected.replace('SENTENCE 11 IS HERE', 'CHANGED').replaceAll('\n', '\r\n');
  expect([read('i18n/es/a.md'), read('i18n/es/gone.md')]).toEqual([merged, 'GONE']);
  expect(await usage()).toEqual([requests + 1, characters + 'Changed.'.length]);

  fs.rmSync(join(cwd, 'i18n/es/gone.md'));
  expect(await translate([...args, '--check'], {})).toMatchObject({ code: 0, stdout: '' });
});

it('bills the 17 strings that a catalogue lacks, then one new key, and then nothing', async () => {
  const args = ['en.json', '--to', 'es', '-o', '{lang}.json'];
  const catalogue = (length, textOf) =>
    JSON.stringify(
      Object.fromEntries(Array.from({ length }, (_, n) => [`k${n}`, textOf(n)])),
      null,
      2,
    );
  const spanish = (n) => (n < 593 ? `Texto ${n}` : `TEXT ${n}`);
  put({ 'en.json': catalogue(610, (n) => `Text ${n}`), 'es.json': catalogue(593, spanish) });
  await translate(args);
  expect([read('es.json'), await usage()]).toEqual([catalogue(610, spanish), [1, 17 * 8]]);

  put({ 'en.json': catalogue(611, (n) => `Text ${n}`) });
  await translate(args);
  expect((await translate(args)).stderr).toContain('1 up to date');
  expect([read('es.json'), await usage()]).toEqual([catalogue(611, spanish), [2, 18 * 8]]);
});

it("merges from an earlier release's state, and after a crash between state and output", async () => {
  const args = ['docs', '--to', 'es', '-o', 'out/{path}'];
  const state = () => JSON.parse(read('out/.fanfold/a.txt.json'));
  put({ 'docs/a.txt': 'One.\nTwo.' });
  await translate(args);
  const { hash, fingerprint, partial } = state().written;
  const released = { ...state(), written: { hash, fingerprint, partial } };
  put({ 'out/.fanfold/a.txt.json': JSON.stringify(released), 'out/a.txt': 'Uno.\nTWO.' });
  expect((await translate(args)).stderr).toContain('1 up to date');

  const { written } = state();
  put({ 'docs/a.txt': 'One.\nThree.' });
  await translate(args);
  const crashed = { ...state(), before: { hash: written.recordedHash, written } };
  put({ 'out/.fanfold/a.txt.json': JSON.stringify(crashed), 'out/a.txt': 'Uno.\nTWO.' });
  await translate(args);
  expect(read('out/a.txt')).toBe('Uno.\nTHREE.');
});

it("writes each platform's usual paths, and leaves a file that it cannot read", async () => {
  const android = (text) => `<resources><string name="a">${text}</string></resources>`;
  put({
    'app/res/values/strings.xml': android('Open'),
    'app/res/values-fr/strings.xml': '<resources>',
    'app/res/layout/main.xml': '<View>No</View>',
    'app/en.lproj/Main.strings': Buffer.from('\ufeffa = "Open";', 'utf16le'),
    'app/Localizable.xcstrings': '{"sourceLanguage": "en", "strings": {"Open": {}}}',
    'app/messages.properties': 'a=Open',
  });
  const { code, stderr } = await translate(['app', '--to', 'pt-BR,fr']);
  expect([code, read('app/res/values-fr/strings.xml')]).toEqual([2, '<resources>']);
  expect(stderr).toMatch(/values-fr\/strings\.xml cannot be matched .* line 1[^]*7 translated/);
  expect(
    ['res/values-pt-rBR/strings.xml', 'pt-BR.lproj/Main.strings', 'messages_pt_BR.properties'].map(
      (name) => read(`app/${name}`),
    ),
  ).toEqual([android('OPEN'), '\ufeffa = "OPEN";', 'a=OPEN']);
  const { localizations } = JSON.parse(read('app/Localizable.xcstrings')).strings.Open;
  expect(Object.keys(localizations)).toEqual(['fr', 'pt-BR']);
});

it('takes ranges and Android strings through the API', async () => {
  const { body } = await customer.wait({ text: 'One\nTwo\nThree', only: [[4, 5]] });
  expect([body.text, body.usage.inputCharacters]).toEqual(['One\nTWO\nThree', 3]);
  await customer.post('/v1/requests', { text: 'One', only: [[2, 1]] }).expect(400);
  await customer.post('/v1/requests', { text: ['One'], only: [[0, 1]] }).expect(400);
  const text = String.raw`<resources><string name="a">It\'s</string></resources>`;
  expect((await customer.wait({ text, format: 'xml' })).body.text).toContain(String.raw`IT\'S`);
});

it('declares UTF-8 in a PO file that was plain ASCII under another charset', async () => {
  const header = (charset) =>
    `msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=${charset}\\n"\n\n`;
  const [one, two] = ['msgid "One"\nmsgstr "Uno"\n\n', 'msgid "Café"\nmsgstr "CAFÉ"\n'];
  put({ 'en.pot': (one + two).replace(/Uno|CAFÉ/g, ''), 'es.po': header('ISO-8859-1') + one });
  await translate(['en.pot', '--to', 'es', '-o', '{lang}.po']);
  expect(read('es.po').trim()).toBe((header('UTF-8') + one + two).trim());
});
