import { expect, onTestFinished, test, vi } from 'vitest';
import { progressTo } from '../../src/base/progress.js';

test('a step is told once a second, and at once if it is large', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const told = [];
  const progress = progressTo((line) => told.push(line));
  for (let step = 0; step < 6; step++) {
    progress(`step ${step}`, 1000);
    vi.advanceTimersByTime(600);
  }
  progress('large', 3_000_000);
  expect(told).toEqual(['step 2', 'step 4', 'large']);
});
