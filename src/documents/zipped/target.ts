/** The language that a translated file is tagged with. */
export interface Target {
  /** As the request gave it. */
  tag: string;
  language: string;
  sourceLanguage: string | undefined;
  /** The likeliest one, if the tag has none: Office knows `es-ES` but not `es`. */
  region: string | undefined;
  /** Office keeps a language for each of these kinds of script. */
  script: 'western' | 'asian' | 'complex';
  /** Set if the text now runs the other way. */
  newDirection: 'ltr' | 'rtl' | undefined;
}

const RIGHT_TO_LEFT = ['Adlm', 'Arab', 'Hebr', 'Nkoo', 'Rohg', 'Syrc', 'Thaa'];
const ASIAN = ['Hans', 'Hant', 'Jpan', 'Kore'];
const COMPLEX = [
  ...RIGHT_TO_LEFT,
  ...'Beng Deva Gujr Guru Khmr Knda Laoo Mlym Mymr Orya Sinh Taml Telu Thai Tibt'.split(' '),
];
const RIGHT_TO_LEFT_LETTER = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{1e900}-\u{1e95f}]/u;

/** Undefined if there is no target, or if it is no language tag. */
export function targetOf(sourceLang: string | null, targetLang: string | null): Target | undefined {
  const locale = localeOf(targetLang);
  if (!locale) return undefined;
  const { language, region, script = '' } = locale.maximize();
  const isRtl = RIGHT_TO_LEFT.includes(script);
  const wasRtl = RIGHT_TO_LEFT.includes(localeOf(sourceLang)?.maximize().script ?? '');
  return {
    tag: locale.baseName,
    language,
    sourceLanguage: localeOf(sourceLang)?.language,
    region: /^[A-Z]{2}$/.test(region ?? '') ? region : undefined,
    script: ASIAN.includes(script) ? 'asian' : COMPLEX.includes(script) ? 'complex' : 'western',
    newDirection: isRtl === wasRtl ? undefined : isRtl ? 'rtl' : 'ltr',
  };
}

export function officeTag({ language, region, tag }: Target): string {
  return region ? `${language}-${region}` : tag;
}

/** Whether text has letters and runs in a direction. What was not translated keeps its own. */
export function runsIn(direction: 'ltr' | 'rtl', text: string): boolean {
  return /\p{L}/u.test(text) && RIGHT_TO_LEFT_LETTER.test(text) === (direction === 'rtl');
}

function localeOf(tag: string | null): Intl.Locale | undefined {
  try {
    return tag === null ? undefined : new Intl.Locale(tag.replaceAll('_', '-'));
  } catch {
    return undefined;
  }
}
