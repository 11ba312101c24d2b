import { expect, it } from '@jest/globals';
import { isAligned } from './alignment.js';

const CUES = [
  ['No.', 'No.'],
  ['Yes.', 'Sí.'],
  ['Yeah.', 'Sí.'],
  ['Thanks, John.', 'Gracias, John.'],
  ['John!', '¡John!'],
  ['I saw a dog.', 'Vi a un perro.'],
  ['Come with me.', 'Ven conmigo.'],
  ['The train leaves at 9.', 'El tren sale a las 9.'],
  ['We have 12 minutes.', 'Tenemos 12 minutos.'],
  ['Where is Maria?', '¿Dónde está Maria?'],
  ['She is at home.', 'Está en casa.'],
  [
    'Nobody told me that the old bridge had been closed since the winter.',
    'Nadie me dijo que el viejo puente llevaba cerrado desde el invierno.',
  ],
];
const alignedWith = (changes) =>
  isAligned(CUES.map(([source, result], at) => ({ source, result: changes[at] ?? result })));
const answer = (at) => CUES[at][1];

it('takes honest translations, with their short words and twins', () => {
  expect(alignedWith({})).toBe(true);
});

it.each([
  ['swapped numbers', { 7: answer(8), 8: answer(7) }],
  ['a name that moved', { 9: answer(10), 10: answer(9) }],
  ['a long answer for a short source', { 6: answer(11), 11: answer(6) }],
  ['a merge', { 5: `${answer(5)} ${answer(6)}` }],
  ['a repeat', { 6: answer(5) }],
  ['an empty answer', { 1: '' }],
])('sees %s', (_, changes) => {
  expect(alignedWith(changes)).toBe(false);
});
