import { join } from 'node:path';
import { loadDataset } from '../../src/calibration/dataset/read.js';
import { repliesFor, withReply } from '../../src/calibration/probe/replies.js';
import type { DatasetCase } from '../../src/records/dataset.js';

/** The sets on which the targets are measured. */
export const targetSets = ['everyday-fresh', 'evouna-tq', 'begin-wow', 'summedits'];
/** A small model is near chance on these, so they are only reported. */
const hardSets = ['llmbar', 'mrbench'];
/** The prompts were tuned on all of this one, so it has no half to hold back. */
export const tunedSet = 'everyday';
/** Written before the prompts were tuned, and held back whole. It is the one set that is kept here. */
const freshSet = 'everyday-fresh';
/** Replies that answer nothing, held to rubrics of the fresh set. Every one should fail. */
export const probeSet = 'probe';
export const allSets = [...targetSets, probeSet, ...hardSets, tunedSet];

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
  if (name === probeSet) return probesOf(wholeSet(freshSet, selection), selection.probeRubrics);
  const folder = name === freshSet ? import.meta.dirname : selection.data;
  const cases = loadDataset(join(folder, `${name}.json`)).cases.map(({ input, expected }) => ({
    input,
    expected,
  }));
  if (name === tunedSet || name === freshSet) return cases;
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
