import { setImmediate } from 'node:timers/promises';

const sliceMs = 8;

/** Gives a function to await inside a long loop. It lets other work, such as other extensions, run whenever a slice is used up. */
export function timeSlices(): () => Promise<void> | undefined {
  let started = performance.now();
  return () => {
    if (performance.now() - started < sliceMs) return undefined;
    return setImmediate().then(() => {
      started = performance.now();
    });
  };
}

/** `items.map(convert)`, in slices of time. */
export async function mapInSlices<Item, Value>(
  items: readonly Item[],
  convert: (item: Item, index: number) => Value,
): Promise<Value[]> {
  const pause = timeSlices();
  const values: Value[] = [];
  for (const [index, item] of items.entries()) {
    values.push(convert(item, index));
    await pause();
  }
  return values;
}
