import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdTo, tally } from '../../src/engine/tally.js';
import type { Vote } from '../../src/records/verdict.js';
import { hours, judgedProject, replyOf } from './setup.js';

const single = { ...hours, rubric: 'Is right' };

test('three samples are three real draws, side by side, each cached', async () => {
  const { judge, server } = await judgedProject({ decide: ({ call }) => call === 0, delayMs: 300 });
  const verdict = await judge({ ...single, samples: 3 });
  expect(verdict).toMatchObject({ pass: false, score: 0, cost: { calls: 3 } });
  expect(verdict.votes.filter(({ pass }) => !pass)).toHaveLength(2);
  expect(server.requests.map(({ temperature }) => temperature).sort()).toEqual([0, 0.8, 0.8]);
  expect(server.load.peak).toBeGreaterThan(1);
  expect((await judge({ ...single, samples: 4 })).cost.calls).toBe(1);
});

test('no two samples of a direct judge are the same prompt', async () => {
  const { judge, server } = await judgedProject();
  for (const input of [
    single,
    { botResponse: 'x', context: 'y' },
    { botResponse: 'x', referenceAnswer: 'y' },
  ]) {
    await judge({ ...input, samples: 50 }, { grading: 'direct' });
  }
  expect(new Set(server.requests.map(({ messages }) => JSON.stringify(messages))).size).toBe(150);
});

test('a tie fails, with samples and a jury together', async () => {
  const { judge } = await judgedProject({ decide: ({ model }) => model === 'a' });
  expect(await judge({ ...single, jury: ['b', 'a'], samples: 2 })).toMatchObject({
    pass: false,
    score: 50,
    judge: 'a + b',
  });
});

test('pass, garbage and fail are the same error in all six orders', async () => {
  const replies: Record<string, string> = { a: replyOf('yes'), b: 'garbage', c: replyOf('no') };
  const { judge } = await judgedProject({ reply: ({ model }) => replies[model] });
  const errors = [];
  for (const order of ['abc', 'acb', 'bac', 'bca', 'cab', 'cba']) {
    errors.push(
      await judge({ ...single, jury: [...order] }).catch(({ code, message }) => `${code} ${message}`),
    );
  }
  expect([...new Set(errors)]).toEqual([
    expect.stringMatching(/^UNDECIDED .*1 pass, 1 fail and 1 could not answer \(\S+\)/),
  ]);
});

test('an errored vote that cannot change the outcome is shown, and matters again at another threshold', async () => {
  const replies: Record<string, string> = {
    a: replyOf('yes', 'yes', 'yes'),
    b: 'garbage',
    c: replyOf('yes', 'yes', 'no'),
  };
  const { judge } = await judgedProject({ reply: ({ model }) => replies[model] });
  const verdict = await judge({ ...hours, jury: ['a', 'b', 'c'], minScore: 60 });
  expect(verdict.pass).toBe(true);
  expect(verdict.votes[1]!.error?.code).toBe('BAD_REPLY');
  expect(() => holdTo(verdict, 90)).toThrow('do not decide');
});

test('the outcome is what every way of filling in the errors agrees on, in any order', async () => {
  const ballots = fc.array(fc.option(fc.array(fc.boolean(), { minLength: 4, maxLength: 4 })), {
    minLength: 1,
    maxLength: 7,
  });
  const cost = { calls: 0, ms: 0 };
  await fc.assert(
    fc.property(ballots, fc.constantFrom(undefined, 25, 50, 75), (answers, minScore) => {
      const votes = answers.map((mets, sample): Vote => ({
        model: 'm',
        sample,
        cached: false,
        ...(mets
          ? { criteria: mets.map((met) => ({ criterion: 'c', met, why: '' })) }
          : { error: { code: 'TIMEOUT', message: 'late' } }),
      }));
      const scores = answers.flatMap((mets) => (mets ? [mets.filter(Boolean).length * 25] : []));
      const passes = scores.filter((score) => score >= (minScore ?? 100)).length;
      const [atWorst, atBest] = [passes, passes + answers.length - scores.length].map(
        (count) => count > answers.length / 2,
      );
      if (atWorst !== atBest) {
        expect(() => tally({ minScore }, votes, cost)).toThrow('late');
        return;
      }
      const verdict = tally({ minScore }, votes, cost);
      expect(verdict.pass).toBe(atWorst);
      expect(verdict.criteria.filter(({ met }) => met).length * 25 >= (minScore ?? 100)).toBe(verdict.pass);
      expect(scores.filter((score) => score < verdict.score).length).toBeLessThanOrEqual(scores.length / 2);
      expect(scores.filter((score) => score > verdict.score).length).toBeLessThanOrEqual(scores.length / 2);
      expect(tally({ minScore }, votes.toReversed(), cost)).toEqual(verdict);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('a verdict that was stored with no kinds holds the rubric and the grounding to a threshold apart', () => {
  const input = { botResponse: 'We sail. From:\n- Pier 2', context: 'Any.', rubric: 'Gives the fare' };
  const criteria = ['Gives the fare', 'We sail.', 'From:', '- Pier 2'].map((criterion, index) => ({
    criterion,
    met: index > 0,
    why: 'So.',
  }));
  const stored = tally(input, [{ model: 'judge', sample: 0, cached: false, criteria }], { calls: 0, ms: 0 });
  expect(holdTo(stored, 75)).toMatchObject({ pass: false, score: 0 });
});
