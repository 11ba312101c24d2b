import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { DrainRate } from './drain-rate.js';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

it.each([
  ['the first of many slow calls', 999],
  ['slots that are still being filled', 400],
])('does not take %s for a slow engine', (_, busy) => {
  const rate = new DrainRate(1000);
  jest.advanceTimersByTime(5000);
  rate.sample(1000);
  rate.finished(1, 5000);
  expect(rate.read(busy).segmentsPerSecond).toBe(200);
});

it('counts the slots that a limit keeps idle', () => {
  const rate = new DrainRate(10);
  jest.advanceTimersByTime(1000);
  rate.sample(10);
  rate.finished(2, 200);
  expect(rate.read(0).segmentsPerSecond).toBe(2);
});
