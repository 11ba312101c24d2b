import { describe, expect, it } from '@jest/globals';
import { assemble } from './assemble.js';
import { split } from './split.js';

describe('split', () => {
  it('returns everything but the prose unchanged', () => {
    const { segments, layout } = split([' One {a}.\r\n\tTwo. ', ''], {
      format: 'text',
      maxSegmentCharacters: 500,
      newlines: 'split',
      sourceLang: 'en',
      shield: true,
    });
    expect(segments.map(({ source }) => source)).toEqual(['One <x1/>.', 'Two.']);
    const results = segments.map((s) => ({ ...s, result: s.source.toUpperCase() }));
    expect(assemble(layout, results, 'es')).toEqual([' ONE {a}.\r\n\tTWO. ', '']);
  });
});
