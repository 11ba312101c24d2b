import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { analyse } from 'chardet';

const SAMPLE_BYTES = 16_384;

/** The letters beyond ASCII of each language that a Latin charset served, commonest charset first. */
const ALPHABETS = {
  'windows-1252':
    'àâæçéèêëîïôœùûüÿ äöüßé áéíóúüñ¡¿ªº áàâãçéêíóôõúüªº àèéìíòóùú àçéèíïòóúü åäöæøéü áéèëïóöü áðéíóúýþæö',
  'windows-1250': 'ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž áéíóöőúüű čćđšž ăâîşţ',
  'windows-1254': 'âçğıîöşûüi\u0307',
  'windows-1257': 'ąčęėįšųūž āčēģīķļņšūž äöõüšž',
  'iso-8859-2': 'ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž čćđšž',
  macintosh: 'àâæçéèêëîïôœùûüÿ äöüßé áéíóúüñ¡¿ áàâãçéêíóôõúü àèéìíòóùú åäöæøé',
};
const SYMBOLS = /[\u00a0\u00ad‘’‚“”„«»–—…•·€£¥¢§°±×©®™½¼¾²³µ]/g;
/** A capital inside a word, a symbol inside a word, or a run that no Latin language has. */
const IMPLAUSIBLE = /\p{Ll}(?![A-Z])\p{Lu}|\p{L}[‚•£¥¢§±©®½¼¾³]\p{L}|(?:(?![A-Za-z])\p{L}){5}/u;

/** The charset in which bytes that are not Unicode evidently are, if there is one. */
export function evidentCharset(bytes: Uint8Array): string | undefined {
  const sample = sampleOf(bytes);
  const read = (charset: string): string =>
    new TextDecoder(charset).decode(sample, { stream: true });
  const guesses = analyse(sample).flatMap(({ name, confidence }) => {
    const charset = normalizeEncoding(name);
    const isLegacy = charset && charset !== 'replacement' && !charset.startsWith('utf');
    return isLegacy && !read(charset).includes('\ufffd') ? [{ charset, confidence }] : [];
  });
  const latin = Object.entries(ALPHABETS)
    .filter(([charset, alphabets]) => spellsOneLanguage(read(charset), alphabets))
    .map(([charset]) => charset);
  if (latin.length > 0) {
    // The statistics of chardet settle it between readings that could each be a language.
    const favourite = guesses.find(({ charset }) => latin.some((l) => read(l) === read(charset)));
    return favourite && favourite.confidence >= 25 ? favourite.charset : latin[0];
  }
  const [best] = guesses;
  const rival = guesses.find(({ charset }) => best && read(charset) !== read(best.charset));
  const isClear =
    best && best.confidence >= 25 && best.confidence >= 1.3 * (rival?.confidence ?? 0);
  return isClear ? best.charset : undefined;
}

/** From the start of the first line that is not ASCII. */
function sampleOf(bytes: Uint8Array): Uint8Array {
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const start = Math.max(bytes.lastIndexOf(0x0a, first) + 1, first - 200);
  return bytes.subarray(start, start + SAMPLE_BYTES);
}

/** One letter in twenty may be foreign, as in a name. */
function spellsOneLanguage(text: string, alphabets: string): boolean {
  // Another script, read as Latin, has whole words of accented letters.
  const words = text.match(/\p{L}{2,}/gu)?.filter((word) => /[^A-Za-z]/.test(word)) ?? [];
  const mixed = words.filter((word) => /[A-Za-z]/.test(word));
  if (2 * mixed.length < words.length || IMPLAUSIBLE.test(text)) return false;
  const letters = [
    ...text
      .replace(SYMBOLS, '')
      .toLowerCase()
      .replace(/[\0-\x7f]/g, ''),
  ];
  return alphabets
    .split(' ')
    .some((alphabet) => letters.filter((l) => !alphabet.includes(l)).length <= letters.length / 20);
}
