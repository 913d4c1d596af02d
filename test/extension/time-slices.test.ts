import { expect, onTestFinished, test, vi } from 'vitest';
import { mapInSlices } from '../../src/project/time-slices.js';

const itemsOf = (length: number) => Array.from({ length }, (_, item) => item);

/** On a clock that only the work moves, by 1 ms an item. */
async function longestTurnMs(run: (work: (item: number) => number) => Promise<unknown>) {
  let [now, turnStarted, longest] = [0, 0, 0];
  const origin = performance.now() + 1000;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => origin + now);
  let ticking = setImmediate(function tick() {
    turnStarted = now;
    ticking = setImmediate(tick);
  });
  onTestFinished(() => {
    clearImmediate(ticking);
    clock.mockRestore();
  });
  await run((item) => {
    longest = Math.max(longest, ++now - turnStarted);
    return item;
  });
  return longest;
}

test('loops side by side, and short ones in a row, hold the thread no longer than one loop', async () => {
  const longest = await longestTurnMs(async (work) => {
    const lists = await Promise.all(itemsOf(6).map(() => mapInSlices(itemsOf(100), work)));
    expect(lists).toEqual(itemsOf(6).map(() => itemsOf(100)));
    for (let loop = 0; loop < 50; loop++) await mapInSlices(itemsOf(3), work);
  });
  expect(longest).toBeLessThanOrEqual(12);
});
