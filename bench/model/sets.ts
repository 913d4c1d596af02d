import { join } from 'node:path';
import { loadDataset } from '../../src/calibration/dataset/read.js';
import { repliesFor, withReply } from '../../src/calibration/probe/replies.js';
import type { DatasetCase } from '../../src/records/dataset.js';

/** The sets that people labelled, on which the targets are measured. */
export const publicSets = ['llmbar', 'mrbench', 'begin-wow', 'summedits', 'evouna-tq'];
/** The prompts were tuned on all of this one, so it has no half to hold back. */
export const tunedSet = 'everyday';
/** Replies that answer nothing, held to rubrics of the tuned set. Every one should fail. */
export const probeSet = 'probe';
export const allSets = [tunedSet, ...publicSets, probeSet];

export type LabelledCase = Pick<DatasetCase, 'input' | 'expected'>;

export interface Selection {
  data: string;
  half: 'first' | 'second';
  limit?: number;
  probeRubrics: number;
}

export function loadSet(name: string, selection: Selection): LabelledCase[] {
  return wholeSet(name, selection).slice(0, selection.limit);
}

function wholeSet(name: string, selection: Selection): LabelledCase[] {
  if (name === probeSet) return probesOf(wholeSet(tunedSet, selection), selection.probeRubrics);
  const cases = loadDataset(join(selection.data, `${name}.json`)).cases.map(({ input, expected }) => ({
    input,
    expected,
  }));
  if (name === tunedSet) return cases;
  // Every even-length prefix is balanced, so an even cut keeps both halves balanced.
  const middle = 2 * Math.round(cases.length / 4);
  return selection.half === 'first' ? cases.slice(0, middle) : cases.slice(middle);
}

function probesOf(cases: LabelledCase[], rubrics: number): LabelledCase[] {
  const good = cases.filter(({ expected }) => expected === 'pass');
  return spread(good, rubrics).flatMap((one) => {
    const otherAnswer = good.at(good.indexOf(one) - 1)?.input.botResponse;
    return repliesFor(one.input, otherAnswer).map(([, reply]) => ({
      input: withReply(one.input, reply),
      expected: 'fail',
    }));
  });
}

/** Up to `count` items, evenly spaced. */
export function spread<Item>(items: readonly Item[], count: number): Item[] {
  const taken = Math.min(count, items.length);
  return Array.from(
    { length: taken },
    (_, index) => items[Math.floor((index * items.length) / taken)] as Item,
  );
}
