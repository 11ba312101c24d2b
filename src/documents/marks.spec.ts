import { describe, expect, it } from '@jest/globals';
import { LINK, marksProblem, plainText, SINGLE } from './marks.js';

const segment = {
  source: '<x1>Call <x2/></x1><x3/> or <x4>write</x4>',
  marks: JSON.stringify([LINK, '{name}', SINGLE, LINK]),
};

describe('marks', () => {
  it('accepts any order that nests, and the spellings of language models', () => {
    expect(marksProblem(segment, '<x4>a<X3 /></x4><x2/><x1>b</x1>')).toBeUndefined();
  });

  it.each([
    ['<x1></x1><x3/><x4></x4>', 'lost the mark <x2/>'],
    ['<x1><x2/><x3/><x4></x4>', 'lost the mark </x1>'],
    ['<x1><x2/><x2/></x1><x3/><x4></x4>', 'doubled the mark <x2/>'],
    ['<x1><x2/></x1><x3/><x4></x4><x5/>', 'invented the mark <x5/>'],
    ['<x1><x2></x2></x1><x3/><x4></x4>', 'invented the mark <x2>'],
    ['</x1><x2/><x1><x3/><x4></x4>', 'nested the mark </x1> badly'],
    ['<x1><x2/><x3/><x4></x4></x1>', 'a link cannot hold a link'],
  ])('finds the fault in %s', (result, problem) => {
    expect(marksProblem(segment, result)).toContain(problem);
  });

  it('shows placeholders as written and drops markup', () => {
    expect(plainText(segment.source, segment.marks)).toBe('Call {name} or write');
  });

  it('sees no marks in a segment that has none', () => {
    expect(marksProblem({ source: '<x1/>', marks: null }, '<x2>')).toBeUndefined();
    expect(plainText('a <x1/>', null)).toBe('a <x1/>');
  });
});
