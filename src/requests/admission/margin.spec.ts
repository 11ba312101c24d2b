import { expect, it } from '@jest/globals';
import { marginOf } from './margin.js';

it('is no stricter with a quiet account for a flood, but is once many are refused', () => {
  const margin = marginOf('engine');
  const calm = margin.shareFor('quiet');
  for (let refusals = 0; refusals < 100; refusals++) margin.refused('flood');
  margin.refused('quiet');
  expect(margin.shareFor('quiet')).toBe(calm);
  for (const account of 'abcdefgh') margin.refused(account);
  expect(margin.shareFor('quiet')).toBeLessThan(calm / 2);
});
