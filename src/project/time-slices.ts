import { setImmediate } from 'node:timers/promises';

const sliceMs = 5;

// One slice serves every loop on the thread, since loops that each had their own would add up in one turn.
let sliceStarted = 0;
let lastInLine: Promise<void> = Promise.resolve();

/** To be awaited inside a long loop. It lets other work, such as other extensions, run whenever the slice is used up. */
export function pause(): Promise<void> | undefined {
  if (performance.now() - sliceStarted < sliceMs) return undefined;
  lastInLine = lastInLine.then(async () => {
    await setImmediate();
    sliceStarted = performance.now();
  });
  return lastInLine;
}

/** `items.map(convert)`, in slices of time. */
export async function mapInSlices<Item, Value>(
  items: readonly Item[],
  convert: (item: Item, index: number) => Value,
): Promise<Value[]> {
  const values: Value[] = [];
  for (const [index, item] of items.entries()) {
    values.push(convert(item, index));
    await pause();
  }
  return values;
}
