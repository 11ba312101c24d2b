import { describe, expect, it } from '@jest/globals';
import { canonicalLanguage, findPair } from './languages.js';

describe('canonicalLanguage', () => {
  it.each([
    ['ES', 'es'],
    ['EN-us', 'en-US'],
    ['pt_br', 'pt-BR'],
    ['eng_US', 'en-US'],
    ['ger', 'de'],
    ['zh-HANS', 'zh-Hans'],
    ['es-419', 'es-419'],
    ['cat_valencia', 'ca-valencia'],
    ['de-u-co-phonebk', 'de'],
  ])('reads %s as %s', (tag, canonical) => {
    expect(canonicalLanguage(tag)).toBe(canonical);
  });

  it.each(['', 'e', 'english', 'auto', 'und', '*', 'en-', 'en US', 'en--US', 'én'])(
    'refuses "%s"',
    (tag) => {
      expect(canonicalLanguage(tag)).toBeUndefined();
    },
  );
});

describe('findPair', () => {
  it.each([
    ['en-US', 'en en-US', 'en-US'],
    ['en-GB', 'en-US en', 'en'],
    ['es-419', 'es', 'es'],
    ['en', 'en-US en', 'en'],
    ['pt', 'pt-PT', 'pt-PT'],
    ['en', 'en-GB en-US', 'en-US'],
    ['en-GB', 'en-US', undefined],
    ['ca-ES', 'ca-valencia ca', 'ca'],
    ['zh-TW', 'zh zh-Hans zh-Hant', 'zh-Hant'],
    ['zh-CN', 'zh-Hant zh-Hans', 'zh-Hans'],
    ['zh', 'zh-TW zh-Hans', 'zh-Hans'],
    ['zh-Hant', 'zh zh-Hans zh-CN', undefined],
    ['zh-TW', 'zh zh-Hans', undefined],
    ['sr-Latn', 'sr', undefined],
    ['en', 'en-XA', undefined],
    ['en-XA', 'en', undefined],
    ['de', 'en', undefined],
  ])('serves %s from [%s] with %s, on either side', (wanted, offered, expected) => {
    const tags = offered.split(' ');
    const into = tags.map((target) => ({ source: 'fr', target }));
    const from = tags.map((source) => ({ source, target: 'fr' }));
    expect(findPair(into, 'fr', wanted)?.target).toBe(expected);
    expect(findPair(from, wanted, 'fr')?.source).toBe(expected);
  });

  it('gives the requested source for a pair that takes any', () => {
    expect(findPair([{ source: '*', target: 'en-XA' }], 'th', 'en-XA')).toEqual({
      source: 'th',
      target: 'en-XA',
    });
  });
});
