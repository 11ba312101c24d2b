import { expect, it } from '@jest/globals';
import { Env } from './env.js';

it('treats an empty value as unset', () => {
  expect(new Env({ PORT: ' ' }).integer('PORT', 0)).toBeUndefined();
});

it.each(['10s', '-1', '1.5', '1e3', '70000'])('names the setting that is set to %s', (PORT) => {
  expect(() => new Env({ PORT }).integer('PORT', 0, 65535)).toThrow(
    `PORT must be a whole number from 0 to 65535, not "${PORT}"`,
  );
});

it('reads a comma list without blanks or repeats', () => {
  expect(new Env({ ROLE: 'api, worker,,api' }).list('ROLE')).toEqual(['api', 'worker']);
});
