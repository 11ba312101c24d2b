import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { MARK_PATTERN, marksProblem } from '../../../documents/marks.js';
import { Translator } from './translator.js';

/** Translates with a model that gives `answers`, and otherwise writes its input in capitals. */
async function run(text, answers = {}, { keepsOrder = false, source = 'en', target = 'es' } = {}) {
  const asked: string[] = [];
  const model = {
    reserved: ['</s>', 'EOS'],
    knows: (character) => /[ -~áñ¿家赤。]/.test(character),
    fits: (sentence) => sentence.length <= 60,
    async translate(sentence) {
      asked.push(sentence);
      if (typeof answers === 'function') return answers(sentence);
      return sentence in answers ? answers[sentence] : sentence.toUpperCase();
    },
  };
  const result = await new Translator(model, { source, target }, keepsOrder).translate(text);
  return { result, asked };
}
const resultOf = async (...args) => (await run(...args)).result;

it('gives the model one sentence at a time, and keeps the space between them', async () => {
  expect(await run(' Dr. Who is in.  Is he?\nApples\tpears\n')).toEqual({
    result: ' DR. WHO IS IN.  IS HE?\nAPPLES\tPEARS\n',
    asked: ['Dr. Who is in.', 'Is he?', 'Apples', 'pears'],
  });
});

it('translates a wrapped line as one sentence, and wraps it again', async () => {
  expect(await run('We went\r\nto town.')).toEqual({
    result: 'WE WENT\r\nTO TOWN.',
    asked: ['We went to town.'],
  });
});

it('spaces sentences as the target language does', async () => {
  const answers = { '家。': 'House.', '赤。': 'Red.', 'House.': '家。', 'Red.': '赤。' };
  expect(await resultOf('家。赤。', answers, { source: 'zh', target: 'en' })).toBe('House. Red.');
  expect(await resultOf('House. Red.', answers, { target: 'zh' })).toBe('家。赤。');
});

it.each([
  ['We saw Łódź today.', 'We saw X1 today.', 'WE SAW Łódź TODAY.'],
  ['👩‍👩‍👧 Hi 😀 all ✔️', 'Hi X1 all', '👩‍👩‍👧 HI 😀 ALL ✔️'],
  ['It is 10² or a<b.', 'It is 10 X1 or a X2 b.', 'IT IS 10² OR A<B.'],
  ['Use x86 or </s> now.', 'Use X1 or X2 now.', 'USE x86 OR </s> NOW.'],
  ['Say EOS now.', 'Say X1 now.', 'SAY EOS NOW.'],
  ['It’s “fine”.', `It's "fine".`, `IT'S "FINE".`],
  ['A note<x1/> on <x2><x3/></x2>.', 'A note X1 on X2.', 'A NOTE<x1/> ON <x2><x3/></x2>.'],
])('holds back what the model would damage in %s', async (text, sentence, result) => {
  expect(await run(text)).toEqual({ result, asked: [sentence] });
});

it('keeps the spaces that the target needs around objects and between pieces', async () => {
  const zh = { source: 'zh', target: 'en' };
  expect(await resultOf('家<x1/>赤。', { '家 X1 赤。': 'House X1 red.' }, zh)).toBe(
    'House <x1/> red.',
  );
  const inHalves = (sentence) =>
    (sentence.startsWith('家') ? 'house '.repeat(20) : 'red '.repeat(20)).trim();
  expect(await resultOf(`${'家'.repeat(40)},${'赤'.repeat(40)}`, inHalves, zh)).not.toMatch(
    /[\w,]red/,
  );
});

it.each([
  ['-5 degrees is cold.', '-5 degrees is cold.'],
  ['- .5 mg is enough.', '.5 mg is enough.'],
  ['.NET is needed.', '.NET is needed.'],
  ['...and so on.', 'and so on.'],
  ['An in\u00adsurance.', 'An insurance.'],
])('gives the model the whole words and numbers of %s', async (text, sentence) => {
  expect((await run(text)).asked).toEqual([sentence]);
});

it('makes no sentence of a heading', async () => {
  expect(await resultOf('red house', { 'red house': 'Casa roja.' })).toBe('casa roja');
});

describe('inline markup', () => {
  const answers = {
    'Open the red house now.': 'Abre ya la casa roja.',
    red: 'Rojo',
    'red house': 'casa roja',
    now: 'ahora',
    'Open the red house X1.': 'Abre X1 la casa roja.',
  };

  it.each([
    ['Open the <x1>red</x1> house now.', 'Abre ya la casa <x1>roja</x1>.'],
    ['Open the <x1><x2>red</x2> house</x1> now.', 'Abre ya la <x1>casa <x2>roja</x2></x1>.'],
    ['<x1>Open the red house now.</x1>', '<x1>Abre ya la casa roja.</x1>'],
    ['Open the red house <x1>now</x1>.', 'Abre <x1>ahora</x1> la casa roja.'],
    ['One <x1>two. Three</x1> four.', 'ONE <x1>TWO. THREE</x1> FOUR.'],
    ['Go on, go on, <x1>go on</x1> again.', 'GO ON, GO ON, <x1>GO ON</x1> AGAIN.'],
  ])('follows its words in %s', async (text, result) => {
    expect(await resultOf(text, answers)).toBe(result);
  });
});

it('lets placeholders change places, unless their order must be kept', async () => {
  const args = ['<x1/> likes <x2/>', { 'X1 likes X2': 'X2 gusta a X1' }];
  expect(await resultOf(...args)).toBe('<x2/> gusta a <x1/>');
  expect(await resultOf(...args, { keepsOrder: true })).toBe('<x1/> LIKES <x2/>');
});

it.each(['Cierra ya.', 'Cierra X1 X1 ya.', 'Cierra X1 X2 ya.'])(
  'translates around a placeholder when the answer is "%s"',
  async (answer) => {
    expect(await resultOf('Close <x1/> now.', { 'Close X1 now.': answer })).toBe(
      'CLOSE <x1/> NOW.',
    );
  },
);

it('cuts a sentence that is too long, and loses no word of it', async () => {
  for (const text of [
    Array.from({ length: 200 }, (_, n) => `w${n}`).join(' '),
    'abcdefg'.repeat(40),
  ]) {
    const { result, asked } = await run(text);
    expect(result).toBe(text.toUpperCase());
    expect(Math.max(...asked.map(({ length }) => length))).toBeLessThanOrEqual(60);
  }
});

it.each([
  [undefined, 'repeats itself'],
  ['Hola hola hola hola', 'repeats itself'],
  ['', 'is empty'],
  ['.', 'is empty'],
])('fails the attempt on the answer %j', async (answer, fault) => {
  await expect(run('Fine. Hello.', { 'Hello.': answer })).rejects.toMatchObject({
    kind: 'passing',
    message: `The model's answer ${fault}.`,
  });
});

it('translates a sentence in halves if the model leaves most of it out', async () => {
  const text = 'When the ferry was lost, they all went by boat.';
  expect(await resultOf(text, { [text]: 'En barco.' })).toBe(text.toUpperCase());
});

it('returns every mark, well nested, whatever the model does to words and stand-ins', async () => {
  const leaf = fc.constantFrom(
    'red',
    'Big house',
    ' ',
    ' ',
    '. ',
    ', ',
    ':',
    '\n',
    '😀',
    'Łódź',
    '<x0/>',
  );
  const { text } = fc.letrec((tie) => ({
    text: fc
      .array(fc.oneof({ maxDepth: 3 }, leaf, leaf, leaf, tie('pair')), { maxLength: 8 })
      .map((all) => all.join('')),
    pair: tie('text').map((inner) => `<x0>${inner}</x0>`),
  }));
  const numbered = text.map((written: string) => {
    const open: number[] = [];
    let last = 0;
    return written.replace(MARK_PATTERN, (mark) => {
      if (mark === '<x0>') open.push(last + 1);
      return mark.replace('0', String(mark === '</x0>' ? open.pop() : ++last));
    });
  });
  const models = [
    (sentence) => sentence,
    (sentence) => sentence.split(' ').reverse().join(' '),
    (sentence) => sentence.replace(/X\d+/, ''),
    (sentence) => sentence.replace(/[a-w]/g, () => 'aeiou'[sentence.length % 5]),
  ];
  const property = fc.asyncProperty(
    numbered,
    fc.constantFrom(...models),
    fc.boolean(),
    async (source, model, keepsOrder) => {
      const result = await resultOf(source, model, { keepsOrder });
      expect(marksProblem({ source, marks: '[]' }, result)).toBeUndefined();
      for (const held of ['😀', 'ź'])
        expect(result.split(held)).toHaveLength(source.split(held).length);
      if (keepsOrder) expect(result.match(MARK_PATTERN)).toEqual(source.match(MARK_PATTERN));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
