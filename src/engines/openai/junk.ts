import { baseLanguage } from '../../documents/scripts.js';
import { EngineError } from '../engine.js';
import { lengthOf, widened } from '../text-length.js';

export interface Translating {
  source: string;
  sourceLang: string | null;
  targetLang: string;
  /** Whether the answer may be much longer than the source, or have more paragraphs. */
  mayGrow: boolean;
}

const TRANSLATION = 'translat|tradu[cztç]|übersetz|vertal|tłumacz|перевод|翻译|翻譯|翻訳|번역';
const ABOUT_TRANSLATION = new RegExp(TRANSLATION, 'i');
/** "Here is the translation:", in the commonest languages. */
const INTRODUCTION = new RegExp(
  `^[^\\n:：]{0,100}(?:${TRANSLATION})[^\\n:：]{0,100}[:：]\\**\\s*`,
  'i',
);
const FIRST_LINE_WITH_COLON = /^[^\n]{1,200}[:：]\**\s*\n\s*/;
const ASSENT = /^(?:sure|certainly|of course|absolutely)(?:!\s+|\.\s*\n\s*)/i;
const FENCED = /^```[\w-]*\n([^]*)\n```$/;
const QUOTED = /^["“]([^"“”]+)["”]$/;
const QUOTATION_MARK = /["“”„«»‹›「『‘]|^['—–-]/;
const COLON = /[:：]/;

/** The languages in which `CANNOT` knows the words. */
const KNOWN_LANGUAGES = ['en', 'es', 'fr', 'de', 'it', 'pt', 'nl', 'ru', 'zh', 'ja', 'ko'];
const CANNOT =
  /can(?:no|['’])t|unable|not able|won['’]t|no (?:\S+ )?p(?:ued|od)|ne (?:\S+ )?p(?:eu|ou|ui)|\bk[aö]nn.{0,60}\b(?:nicht|kein)|non (?:\S+ )?p(?:oss|uò|ot)|não (?:\S+ )?(?:po[sd]|consig)|\bk[au]n.{0,60}\b(?:niet|geen)|не с?мо[гж]|无法|無法|不能|できま|できな|수 없/i;
const NEGATION =
  /\b(?:not?|never|ne|n['’]|nicht|kein\w*|non|não|niet|geen|impos\w+)\b|n['’]t|не |[不没沒无無]|ない|ません|없|않|못/i;
const REFUSAL_TOPIC = new RegExp(
  `${TRANSLATION}|assist|help|request|comply|content|ayud|solicitud|aider|demande|helfen|anfrage|aiut|ajud|помо[чг]|帮|协助|手伝|도와`,
  'i',
);
/** How a model's own refusal starts. */
const APOLOGY =
  /^(?:\W*I\b|as an AI|.{0,20}(?:sorry|siento|désolé|leid|dispiace|desculp|抱歉|申し訳|죄송))/i;
const OPENING = 160;

/** Removes what a model put around a translation. Throws if what is left is no translation. */
export function cleanTranslation(answer: string, job: Translating): string {
  const text = unwrapped(answer, job);
  const fault = faultOf(text, job);
  if (fault) throw new EngineError('passing', 'answer_rejected', `The model's answer ${fault}.`);
  return text;
}

/** Each rule holds only where the source has nothing of the same shape. */
function unwrapped(answer: string, { source, targetLang }: Translating): string {
  let text = answer;
  const assent = ASSENT.exec(text)?.[0];
  // In English it may be the translation of another language's "Sure!", unless it adds a line.
  const isForeign = baseLanguage(targetLang) !== 'en' || lines(text) > lines(source);
  if (assent && isForeign && !ASSENT.test(`${source} `)) text = text.slice(assent.length);
  if (colons(text) > colons(source) && !ABOUT_TRANSLATION.test(source))
    text = text.replace(INTRODUCTION, '');
  if (lines(text) > lines(source) && colons(text) > colons(source)) {
    const rest = text.replace(FIRST_LINE_WITH_COLON, '');
    if (lengthOf(rest) > lengthOf(source) * 0.6) text = rest;
  }
  if (fences(text) > fences(source)) text = text.replace(FENCED, '$1').trim();
  return QUOTATION_MARK.test(source) ? text : text.replace(QUOTED, '$1');
}

function faultOf(text: string, job: Translating): string | undefined {
  const { source, mayGrow } = job;
  const [length, sourceLength] = [lengthOf(text), lengthOf(source)];
  if (text === '') return 'has no translation';
  if (fences(text) > fences(source)) return 'has a code fence that the source lacks';
  if (isRefusal(text, job)) return 'is a refusal';
  if (length > 1.6 * sourceLength && repetition(text) > repetition(source) + 0.3) {
    return 'repeats itself';
  }
  if (mayGrow) return undefined;
  const addsLines = lines(text) > lines(source) && length > 1.5 * sourceLength + 10;
  const addsMore = addsLines || paragraphs(text) > paragraphs(source);
  return addsMore || length > 3 * sourceLength + 40 ? 'holds more than a translation' : undefined;
}

/** A source that itself says "I cannot help" must still be translated. */
function isRefusal(text: string, { source, sourceLang }: Translating): boolean {
  const opening = text.slice(0, OPENING);
  const refuses = APOLOGY.test(opening) && CANNOT.test(opening) && REFUSAL_TOPIC.test(opening);
  if (!refuses || CANNOT.test(source)) return false;
  const ratio = lengthOf(text) / lengthOf(source);
  const maySayNo =
    NEGATION.test(source) || !KNOWN_LANGUAGES.includes(baseLanguage(sourceLang ?? ''));
  return !(maySayNo && ratio > 0.5 && ratio < 2);
}

/** The share of the text's runs of eight letters that came before. */
function repetition(text: string): number {
  const letters = widened(text);
  const runs = Array.from({ length: letters.length - 7 }, (_, at) => letters.slice(at, at + 8));
  return runs.length === 0 ? 0 : 1 - new Set(runs).size / runs.length;
}

const lines = (text: string): number => text.split(/\s*\n\s*/).length;
const paragraphs = (text: string): number => text.split(/\n\s*\n/).length;
const fences = (text: string): number => text.split('```').length;
const colons = (text: string): number => text.split(COLON).length;
