import { decodeXML } from 'entities/decode';

/** XML forbids it, but Android's tools and some Java programs write an emoji as `&#55357;&#56832;`. */
const SURROGATE_PAIR = String.raw`&#(?:5[56]\d{3}|x[dD][89abAB][\da-fA-F]{2});&#(?:563[2-9]\d|56[4-9]\d\d|57\d{3}|x[dD][c-fC-F][\da-fA-F]{2});`;
const SURROGATE_PAIRS = new RegExp(SURROGATE_PAIR, 'g');

/** The pattern of one reference, or of the two that make one character. */
export const REFERENCE = `${SURROGATE_PAIR}|&[^;]+;`;

export function decodeReferences(written: string): string {
  return decodeXML(written.replace(SURROGATE_PAIRS, characterOf));
}

function characterOf(pair: string): string {
  const halves = Array.from(pair.matchAll(/\w+/g), ([number]) => Number(`0${number}`));
  return String.fromCharCode(...halves).toWellFormed();
}
