import { setImmediate } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';

const batchSize = 50;

/**
 * A value on its way to or from the worker. A message is copied in one go, which for 10,000 cases would hold up the
 * host, so long lists travel as batches of bytes, and each side converts one batch a turn.
 */
export type Parcel =
  | { whole: unknown }
  | { batches: Uint8Array<ArrayBuffer>[] }
  | { items: Parcel[] }
  | { fields: [string, Parcel][] };

export async function pack(value: unknown): Promise<Parcel> {
  if (Array.isArray(value) && value.length > batchSize) {
    const batches: Uint8Array<ArrayBuffer>[] = [];
    for (let start = 0; start < value.length; start += batchSize) {
      // A copy owns its memory, and so can be transferred.
      batches.push(new Uint8Array(serialize(value.slice(start, start + batchSize))));
      await setImmediate();
    }
    return { batches };
  }
  if (Array.isArray(value)) {
    const items: Parcel[] = [];
    for (const item of value) items.push(await pack(item));
    return { items };
  }
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return { whole: value };
  const fields: [string, Parcel][] = [];
  for (const [name, field] of Object.entries(value)) fields.push([name, await pack(field)]);
  return { fields };
}

/** What can move to the other thread with no copy. */
export function buffersOf(parcel: Parcel): ArrayBuffer[] {
  if ('batches' in parcel) return parcel.batches.map(({ buffer }) => buffer);
  if ('items' in parcel) return parcel.items.flatMap(buffersOf);
  return 'fields' in parcel ? parcel.fields.flatMap(([, field]) => buffersOf(field)) : [];
}

export async function unpack(parcel: Parcel): Promise<unknown> {
  if ('whole' in parcel) return parcel.whole;
  if ('fields' in parcel) {
    const fields: [string, unknown][] = [];
    for (const [name, field] of parcel.fields) fields.push([name, await unpack(field)]);
    return Object.fromEntries(fields);
  }
  const items: unknown[] = [];
  if ('items' in parcel) {
    for (const item of parcel.items) items.push(await unpack(item));
    return items;
  }
  for (const batch of parcel.batches) {
    items.push(...(deserialize(batch) as unknown[]));
    await setImmediate();
  }
  return items;
}
