import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { buffersOf, pack, unpack } from '../../src/extension/worker/parcels.js';

test('a value reaches the other thread as it was, however long its lists', async () => {
  const values = fc.record({
    args: fc.array(fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }), {
      maxLength: 160,
      size: 'max',
    }),
    nested: fc.array(fc.record({ list: fc.array(fc.integer(), { maxLength: 120, size: 'max' }) }), {
      maxLength: 3,
    }),
    bytes: fc.uint8Array(),
  });
  await fc.assert(
    fc.property(values, async (value) => {
      const given = structuredClone(value);
      const parcel = await pack(given);
      expect(await unpack(structuredClone(parcel, { transfer: buffersOf(parcel) }))).toEqual(given);
    }),
    { seed: 1, numRuns: 30 },
  );
});
