const WORDS = `I you he it the a an red big old car house door man John do does not no will can have
  has is was go to of in front out take look up like know give me because Mr. don't John's isn’t 3
  1,000 2.5% . . , , ! ? ( ) - : ' el la de del coche rojo casa dámelo se lo que y ¿ ¡ está`.split(
  /\s+/,
);

/** None of these is a word, and each must come back as often as it went in. */
export const SYMBOLS = [
  ...'\\^$/@<>[]{}*#~+|_="&\0\x01\x1b\x7f\x85\ufffe\uffff\u200b\u202e€𝒳',
  ...['\n', '\r', '\t', '\u00a0', '\u2028', '👩🏽‍🍳', '🇪🇸', '7️⃣', 'ℹ️'],
];
const LOOK_ALIKES = ['[0]', '[[0]]', '[[/]]', '[end 1]', '^a<n>$', 'xqz0z', 'XQZ1Z'];

/** Endless segments of words, symbols and nested marks; the same ones for the same seed. */
export function randomSegments(seed: number) {
  const below = (limit: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
  const pick = (choices: string[]) => choices[below(choices.length)];
  let marks = 0;
  const item = (depth: number): string => {
    const roll = below(40);
    if (roll < 6) return pick(SYMBOLS);
    if (roll < 7) return pick(LOOK_ALIKES);
    if (roll < 9) return `<x${++marks}/>`;
    if (roll >= 13 || depth > 2) return pick(WORDS);
    const number = ++marks;
    return `<x${number}>${items(below(4), depth + 1)}</x${number}>`;
  };
  const items = (count: number, depth: number) =>
    Array.from({ length: count }, (_, at) => (at && below(8) ? ' ' : '') + item(depth)).join('');
  return () => {
    marks = 0;
    return items(1 + below(25), 0);
  };
}
