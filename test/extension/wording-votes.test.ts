import { expect, test } from 'vitest';
import { judge } from '../../src/engine/judge.js';
import { summaryOf, verdictLine, voteErrorsOf } from '../../src/extension/verdicts/wording.js';
import { openProject } from '../../src/project/project.js';
import { outcomeOf } from '../../src/records/result.js';
import { rowOf } from '../../src/report/rows.js';
import { judgedProject } from '../engine/setup.js';
import { passed } from './ran.js';

/** A juror meets as many of three requirements as its name ends in, and `down` cannot answer. */
async function resultOf(...jury: string[]) {
  const { root } = await judgedProject({
    reply: ({ model }) => (model.endsWith('down') ? { status: 400 } : undefined),
    decide: ({ model, item }) => Number(item.at(-1)) <= Number(model.at(-1)),
  });
  const input = { botResponse: 'Yes.', rubric: ['Meets 1', 'Meets 2', 'Meets 3'], jury };
  const verdict = await judge(input, { project: openProject(root) });
  return { ...passed(), verdict, outcome: outcomeOf(verdict, false) };
}

test.each([
  [['a0', 'b3'], '✗ 50 · median of 0, 100 · 1/2 votes, a tie'],
  [['a0', 'b1', 'c3'], '✗ 33 · median of 0, 33, 100 · 2/3 votes'],
  [['a2', 'b2', 'c3'], '✗ 67 · 2/3 met · 2/3 votes'],
  [['a3', 'b3', 'hub/down'], '✓ 100 · 3/3 met · 2/3 votes · ⚠ down errored'],
  [['a1', 'b1', 'c1', 'x/down', 'y/down'], '✗ 33 · 1/3 met · 3/5 votes · ⚠ x/down, y/down errored'],
])('%j reads %s', async (jury, line) => {
  expect(verdictLine(await resultOf(...jury))).toBe(line);
});

test("a loop's summary names a juror that errored once, however often it did", async () => {
  const result = await resultOf('a3', 'b3', 'down');
  const entry = { root: '', id: result.id, result, stale: false };
  expect(summaryOf([entry, entry])).toBe('✓ 2/2 passed · ⚠ down errored');
  expect(voteErrorsOf(result)).toEqual([expect.stringMatching(/^down could not vote: .*HTTP 400/)]);
  expect(rowOf(result, { key: '', folder: '', stale: false })).toMatchObject({
    split: false,
    summary: expect.stringContaining('down could not vote'),
  });
});
