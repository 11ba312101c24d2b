import { expect, it } from '@jest/globals';
import { cleanTranslation } from './junk.js';

const [CAT, GATO] = ['The cat sleeps.', 'El gato duerme.'];
const clean = (answer, source = CAT, sourceLang = 'en', targetLang = 'es') =>
  cleanTranslation(answer, { source, sourceLang, targetLang, mayGrow: false });

it.each([
  `Sure! Here is the Spanish translation:\n\n${GATO}`,
  `Here's the translation: ${GATO}`,
  `**Translation:** ${GATO}`,
  `¡Claro! Aquí tienes:\n${GATO}`,
  `Traducción: "${GATO}"`,
  `Certainly! ${GATO}`,
  `\`\`\`text\n${GATO}\n\`\`\``,
  `Here you go:\n\`\`\`\n${GATO}\n\`\`\``,
])('removes the wrapping of %j', (answer) => {
  expect(clean(answer)).toBe(GATO);
});

it('removes a preamble from a source that has a colon and several lines', () => {
  const answer = 'Here is the translation:\n\nNota: uno.\nDos.';
  expect(clean(answer, 'Note: one.\nTwo.')).toBe('Nota: uno.\nDos.');
  expect(clean('Translation: Nota: uno.', 'Note: one.')).toBe('Nota: uno.');
});

it.each([
  [`${GATO} `.repeat(3).trim(), /repeats/],
  [`El gato ${'muy '.repeat(12)}`, /repeats/],
  ["I'm sorry, but I can't assist with that.", /refusal/],
  ['Lo siento, no puedo ayudar con eso.', /refusal/],
  ['I cannot translate this.', /refusal/],
  [`${GATO}\n\nNote: "gato" is masculine.`, /more than/],
  [`The user wants Spanish, so I will pick a verb.\n${GATO}`, /more than/],
  [`\`\`\`\n${GATO}`, /fence/],
  ['Here is the translation:', /no translation/],
])('rejects %j', (answer, cause) => {
  expect(() => clean(answer)).toThrow(cause);
});

it.each([
  ['Sure! The cat sleeps.', 'Sure! The gato sleeps.'],
  ['¡Claro! El gato duerme.', 'Sure! The cat sleeps.', 'es', 'en'],
  ['Here is the translation: a cat.', 'Aquí está la traducción: un gato.'],
  ['Here is the translation:\n\nA cat.', 'Aquí está la traducción:\n\nUn gato.'],
  ['Buy these:\nmilk', 'Compra esto:\nleche'],
  ['Row your boat. '.repeat(9).trim(), 'Rema tu barca, rema. '.repeat(9).trim()],
  [
    '快点！快点！快点！',
    'Hurry it up, please! Hurry it up, please! Hurry it up, please!',
    'zh',
    'en',
  ],
  ["I'm sorry, I can't help you.", 'Lo siento, no puedo ayudarte.'],
  ['Lo siento, no puedo ayudarte.', "I'm sorry, I can't help you.", 'es', 'en'],
  ['Przykro mi, nie mogę ci pomóc.', "I'm sorry, I can't help you.", 'pl', 'en'],
  ['"Run."', '"Corre."'],
  ['「走れ。」', '"Run."', 'ja', 'en'],
  ['```\nrun\n```', '```\ncorre\n```'],
  ['FAQ', 'Preguntas más frecuentes'],
])('keeps the honest translation of %j', (source, answer, ...languages) => {
  expect(clean(answer, source, ...languages)).toBe(answer);
});
