import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyTextEdits } from '../../src/calibration/dataset/edit.js';
import { caseEdits, datasetIn } from '../../src/extension/datasets/cases.js';
import { labelEdits, labelsIn } from '../../src/extension/datasets/labels.js';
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

const sourceOf = (...replies: string[]) => ({
  file: 'cases.json',
  text: JSON.stringify(
    replies.map((botResponse) => ({ expected: 'pass', input: { botResponse, rubric: 'Is kind' } })),
  ),
});

test('a label that was given before the text changed never lands on another case', () => {
  const [before, moved, gone] = [sourceOf('a', 'b'), sourceOf('new', 'a', 'b'), sourceOf('a', 'c')];
  const clicked = labelsIn(before)[1]!;
  const flipped = applyTextEdits(moved.text, labelEdits(moved, clicked, { expected: 'fail' }));
  expect(labelsIn({ ...moved, text: flipped }).map(({ expected }) => expected)).toEqual([
    'pass',
    'pass',
    'fail',
  ]);
  expect(() => labelEdits(gone, clicked, { expected: 'fail' })).toThrow('has just changed');

  const target = { index: 1, material: datasetIn(before).cases[1]!.key };
  expect(caseEdits(before, target, { expected: 'fail' })).toHaveLength(1);
  expect(() => caseEdits(moved, target, { expected: 'fail' })).toThrow('edited or moved');
});
