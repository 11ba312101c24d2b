import { describe, expect, it } from '@jest/globals';
import { detectLanguage } from './detect.js';

const GERMAN = 'Die Fähre fährt heute nicht, weil der Wind zu stark ist.';
const languageOf = (text, candidates, format = 'text') =>
  detectLanguage(text, format, candidates)?.language;

describe('detectLanguage', () => {
  it.each([
    ['Good night.', 'en'],
    ['Hello', 'en'],
    ['Open the gate.', 'en'],
    ['Buenas noches.', 'es'],
    ['Gracias', 'es'],
    ['La casa es roja.', 'es'],
    ['Adiós', 'es'],
    ['Hola mundo', 'es'],
  ])('takes "%s" for %s, whatever the order of the candidates', (text, language) => {
    expect([languageOf(text, ['en', 'es']), languageOf(text, ['es', 'en'])]).toEqual([
      language,
      language,
    ]);
  });

  it('chooses among all languages, and is surer of a sentence than of a word', () => {
    const sentence = detectLanguage(GERMAN, 'text', null);
    expect(sentence.language).toBe('de');
    expect(sentence.confidence).toBeGreaterThan(70);
    expect(sentence.confidence).toBeLessThanOrEqual(100);
    expect(detectLanguage('No.', 'text', null).confidence).toBeLessThan(50);
  });

  it.each(['OK', '42', '', 'Taxi', 'Guten Tag'])('gives the only candidate for "%s"', (text) => {
    expect(languageOf(text, ['es'])).toBe('es');
  });

  it('gives nothing for text that is clearly in another language', () => {
    expect(languageOf(GERMAN, ['en', 'es'])).toBeUndefined();
    expect(languageOf('船は朝早く出ますので遅れないでください', ['en'])).toBeUndefined();
    expect(languageOf('ខ្ញុំចូលចិត្តជិះទូក', ['en'])).toBeUndefined();
  });

  it("answers with the candidate's own tag", () => {
    expect(languageOf(GERMAN, ['en-GB', 'de-AT'])).toBe('de-AT');
    expect(languageOf('我們的船明天出發，請不要遲到。', ['zh-Hans', 'zh-Hant'])).toBe('zh-Hant');
    expect(languageOf('我们的船明天出发，请不要迟到。', ['zh-TW', 'zh'])).toBe('zh');
  });

  it('reads the prose, not the markup, the code or the addresses', () => {
    const english = 'the quick check of this window should return nothing ';
    const page = `<script>${english.repeat(500)}</script><p class="${english}">${GERMAN}`;
    expect(languageOf(page, null, 'html')).toBe('de');
    const address = `https://example.com/${english.replaceAll(' ', '/')}`;
    expect(languageOf(['', `\`${english}\` ${address}`, 'Guten Morgen'], null, 'markdown')).toBe(
      'de',
    );
  });
});
