import { splitAtMarks } from '../documents/marks.js';
import type { EngineType } from './engine-type.js';
import { aborted } from './failures.js';
import { ANY_SOURCE } from './languages.js';

const PLAIN = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const ACCENTED = 'áƀçðéƒĝĥíĵķļɱñóþǫŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞǪŔŠŢÚṼŴẊÝŽ';

/** Accents show text that was missed, doubled vowels a tight layout, and brackets a cut-off. */
function pseudoLocalise(text: string): string {
  const parts = splitAtMarks(text).map((part, at) =>
    at % 2 === 1 ? part : part.replace(/[a-z]/gi, accent),
  );
  return `⟦${parts.join('')}⟧`;
}

function accent(letter: string): string {
  return ACCENTED.charAt(PLAIN.indexOf(letter)).repeat('aeiou'.includes(letter) ? 2 : 1);
}

export const pseudo: EngineType = {
  concurrency: 32,
  translates: true,
  open: () => ({
    pairs: [{ source: ANY_SOURCE, target: 'en-XA' }],
    engine: {
      run: ({ text }, signal) =>
        signal.aborted
          ? Promise.reject(aborted())
          : Promise.resolve({ text: pseudoLocalise(text) }),
      close: () => Promise.resolve(),
    },
  }),
};
