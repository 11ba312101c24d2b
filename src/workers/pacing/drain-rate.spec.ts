import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { DrainRate } from './drain-rate.js';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

it('does not take the first of many slow calls for all that the slots get through', () => {
  const rate = new DrainRate(1000);
  jest.advanceTimersByTime(5000);
  rate.sample(1000);
  rate.finished(1, 5000);
  expect(rate.read(999).segmentsPerSecond).toBe(200);
});

it('does not take slots that are still being filled for a slow engine', () => {
  const rate = new DrainRate(1000);
  jest.advanceTimersByTime(5000);
  rate.sample(1000);
  rate.finished(1, 5000);
  expect(rate.read(400).segmentsPerSecond).toBe(200);
});

it('counts the slots that a limit keeps idle', () => {
  const rate = new DrainRate(10);
  jest.advanceTimersByTime(1000);
  rate.sample(10);
  rate.finished(2, 200);
  expect(rate.read(0).segmentsPerSecond).toBe(2);
});
