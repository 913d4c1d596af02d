import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import type { Changed } from '../../src/calibration/dataset/change-case.js';
import { applyTextEdits } from '../../src/calibration/dataset/edit.js';
import { parseDataset } from '../../src/calibration/dataset/read.js';
import { DatasetWriter, type UnsavedText } from '../../src/extension/datasets/dataset-writer.js';
import { jobs } from '../../src/extension/worker/jobs.js';
import type { CaseDraft, Label } from '../../src/records/dataset.js';
import { createProject } from '../support/temp-project.js';

/** Cases come in twins that differ only in `minScore`, and are known here by their number. */
const caseOf = (number: number): CaseDraft => ({
  name: `reply ${number >> 1}`,
  expected: 'pass',
  reviewed: false,
  source: 'bot.test.ts:1',
  input: {
    botResponse: `Reply ${number >> 1}`,
    rubric: ['Is kind', 'Is brief'],
    minScore: number % 2 ? 50 : 100,
  },
});
const numberOf = ({ input }) =>
  Number(input.botResponse.slice('Reply '.length)) * 2 + Number(input.minScore === 50);

/** A dataset in an editor: the real writer and the real file, with a text in place of VS Code's document. */
function desk(cases: object[]) {
  const { root, remove } = createProject({ 'cases.json': JSON.stringify({ cases }, null, 2) });
  onTestFinished(remove);
  const file = join(root, 'cases.json');
  let unsaved: (UnsavedText & { text: string }) | undefined;
  const writer = new DatasetWriter(
    async (name, ...args) => (jobs[name] as (...args: unknown[]) => never)(...args),
    () => unsaved,
  );
  const read = () => readFileSync(file, 'utf8');
  const changed = (text: string, change: (whole) => unknown, indent: number | string) => {
    const whole = JSON.parse(text);
    change(whole);
    return JSON.stringify(whole, null, indent);
  };
  return {
    root,
    file,
    writer,
    read,
    cases: () => parseDataset(read(), file).cases,
    unsavedText: () => unsaved?.text,
    editOutside: (change: (whole) => unknown, indent: number | string = 2) =>
      writeFileSync(file, changed(read(), change, indent)),
    type(change: ((whole) => unknown) | string) {
      unsaved ??= {
        base: read(),
        text: read(),
        async edit(editsOf) {
          this.text = applyTextEdits(this.text, await editsOf(this.text));
        },
      };
      unsaved.text = typeof change === 'string' ? change : changed(unsaved.text, change, 2);
    },
    discard: () => void (unsaved = undefined),
    async overwrite() {
      await writer.catchUp(file);
      if (unsaved) writeFileSync(file, unsaved.text);
      unsaved = undefined;
    },
  };
}

const which = fc.nat(7);
const label = fc.constantFrom<Label>('pass', 'fail');
const note = fc.oneof(fc.constant(''), fc.string({ unit: 'grapheme', maxLength: 6 }));
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ do: fc.constant('label'), which, label }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constant('note'), which, note }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant('undo') }) },
  fc.record({ do: fc.constant('harvest'), numbers: fc.array(which, { maxLength: 3 }) }),
  fc.record({ do: fc.constant('merge a label'), which, label }),
  fc.record({ do: fc.constant('merge a case'), which }),
  fc.record({ do: fc.constant('merge a removal'), which }),
  fc.record({ do: fc.constant('reorder'), indent: fc.constantFrom(0, 4, '\t') }),
  { weight: 2, arbitrary: fc.record({ do: fc.constant('type'), title: fc.string() }) },
  fc.record({ do: fc.constantFrom('discard', 'overwrite') }),
);

interface Given {
  /** Absent while the case is only a draft. */
  label?: Label;
  note?: string;
}

test('whatever else happens to it, the file ends with exactly what the user gave', async () => {
  const tally = { labels: 0, undos: 0, refusals: 0, overwrites: 0 };
  await fc.assert(
    fc.property(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
      const editor = desk([0, 1, 2].map(caseOf));
      const { file, writer } = editor;
      const given = new Map<number, Given>([0, 1, 2].map((number) => [number, {}]));
      const history: { number: number; field: keyof Given; from?: string; to?: string; undo: Changed }[] = [];
      const removed = new Set<number>();
      let title: { saved?: string; typed?: string } = {};
      // Each case is named as it was first seen, however much has happened since.
      const seen = new Map<number, string>();

      const give = async (number: number, field: keyof Given, to: string | undefined, change: object) => {
        const ref = seen.get(number);
        if (!ref) return;
        const writing = writer.label(file, { ref, change });
        const held = given.get(number);
        if (!held) {
          tally.refusals++;
          return expect(writing).rejects.toThrow('is gone');
        }
        const undo = await writing;
        expect(undo !== undefined).toBe(held[field] !== to);
        if (undo) history.push({ number, field, from: held[field], to, undo });
        Object.assign(held, { [field]: to });
        tally.labels++;
      };

      for (const next of steps) {
        for (const one of editor.cases()) if (!seen.has(numberOf(one))) seen.set(numberOf(one), one.ref);
        switch (next.do) {
          case 'label':
            await give(next.which, 'label', next.label, { expected: next.label });
            break;
          case 'note':
            await give(next.which, 'note', next.note || undefined, { note: next.note });
            break;
          case 'undo': {
            const last = history.pop();
            if (!last) break;
            const held = given.get(last.number);
            const undoing = writer.label(file, { undo: last.undo });
            if (held && held[last.field] === last.to) {
              await undoing;
              Object.assign(held, { [last.field]: last.from });
              tally.undos++;
            } else await expect(undoing).rejects.toThrow(/is gone|changed again/);
            break;
          }
          case 'harvest': {
            const numbers = next.numbers.filter((number) => !removed.has(number));
            await writer.add(file, numbers.map(caseOf), editor.root);
            for (const number of numbers) given.set(number, given.get(number) ?? {});
            break;
          }
          case 'merge a label':
            if (!given.has(next.which)) break;
            editor.editOutside(({ cases }) =>
              Object.assign(
                cases.find((one) => numberOf(one) === next.which),
                { expected: next.label, reviewed: true },
              ),
            );
            given.get(next.which)!.label = next.label;
            break;
          case 'merge a case':
            if (given.has(next.which) || removed.has(next.which)) break;
            editor.editOutside(({ cases }) => cases.unshift(caseOf(next.which)));
            given.set(next.which, {});
            break;
          case 'merge a removal':
            // Unsaved text keeps such a case, which loses nothing.
            if (editor.unsavedText() || !given.delete(next.which)) break;
            editor.editOutside(
              (whole) => (whole.cases = whole.cases.filter((one) => numberOf(one) !== next.which)),
            );
            removed.add(next.which);
            break;
          case 'reorder':
            editor.editOutside(({ cases }) => cases.reverse(), next.indent);
            break;
          case 'type':
            editor.type((whole) => (whole.title = next.title));
            title.typed = next.title;
            break;
          case 'discard':
            editor.discard();
            title = { saved: title.saved };
            break;
          case 'overwrite':
            if (editor.unsavedText()) tally.overwrites++;
            await editor.overwrite();
            title = { saved: title.typed ?? title.saved };
        }
        const inOrder = (rows: unknown[][]) => rows.toSorted(([a], [b]) => Number(a) - Number(b));
        expect(
          inOrder(editor.cases().map((one) => [numberOf(one), one.expected, one.reviewed, one.note])),
        ).toEqual(
          inOrder([...given].map(([number, { label, note }]) => [number, label ?? 'pass', !!label, note])),
        );
        expect(JSON.parse(editor.read()).title).toBe(title.saved);
      }
    }),
    { seed: 14, numRuns: 100 },
  );
  // So that the property cannot come to hold by doing nothing.
  expect(Math.min(...Object.values(tally))).toBeGreaterThan(10);
});

test('a label that was typed and not saved stays, unless a later one is given', async () => {
  const editor = desk([0, 2].map(caseOf));
  editor.type(({ cases }) =>
    cases.forEach((one) => Object.assign(one, { expected: 'fail', reviewed: true })),
  );
  await editor.writer.label(editor.file, { ref: editor.cases()[1]!.ref, change: { expected: 'pass' } });
  await editor.overwrite();
  expect(editor.cases().map(({ expected }) => expected)).toEqual(['fail', 'pass']);
});

test('a merged label reaches a case that is being redacted, and a merged copy is added once', async () => {
  const editor = desk([{ id: 'a', ...caseOf(0) }, caseOf(2)]);
  editor.type(({ cases }) => (cases[0].input.botResponse = '[redacted]'));
  editor.editOutside(({ cases }) => {
    Object.assign(cases[0], { expected: 'fail' });
    cases.push(caseOf(2));
  });
  await editor.overwrite();
  expect(editor.cases().map(({ input, expected }) => `${expected} ${input.botResponse}`)).toEqual([
    'fail [redacted]',
    'pass Reply 1',
    'pass Reply 1',
  ]);
});

test('nothing is written while the unsaved text is no JSON, since saving it would erase that', async () => {
  const editor = desk([caseOf(0)]);
  const before = editor.read();
  editor.type('{ "cases": [');
  const labelling = editor.writer.label(editor.file, {
    ref: editor.cases()[0]!.ref,
    change: { expected: 'fail' },
  });
  await expect(labelling).rejects.toThrow(/^Save or revert.*not valid JSON/);
  await expect(editor.writer.add(editor.file, [caseOf(2)], editor.root)).rejects.toThrow('Save or revert');
  expect(editor.read()).toBe(before);
});

test('an exact copy is labelled alone, and not at all once there are more or fewer of them', async () => {
  const editor = desk([0, 0].map(caseOf));
  const { ref } = editor.cases()[1]!;
  await editor.writer.label(editor.file, { ref, change: { expected: 'fail' } });
  expect(editor.cases().map(({ expected }) => expected)).toEqual(['pass', 'fail']);
  editor.editOutside(({ cases }) => cases.unshift(caseOf(0)));
  await expect(editor.writer.label(editor.file, { ref, change: { note: 'Which?' } })).rejects.toThrow(
    'copied',
  );
});
