import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tally } from '../../src/engine/tally.js';
import { verdictText } from '../../src/matchers/verdict-text.js';
import { plainLine, plainText } from '../../src/records/plain-text.js';
import type { Criterion, Vote } from '../../src/records/verdict.js';

const answers = (...met: boolean[]): Criterion[] =>
  met.map((isMet, index) => ({
    criterion: ['gives the fare', 'names the pier'][index]!,
    met: isMet,
    why: isMet ? 'It does.' : 'It does not.',
  }));
const vote = (model: string, criteria: Criterion[], sample = 0): Vote => ({
  model,
  sample,
  cached: false,
  criteria,
});
const textOf = (votes: Vote[], cost = { calls: 0, ms: 0 }) => verdictText(tally({}, votes, cost));

test('unmet sentences are listed with no full stop before a semicolon', () => {
  const criteria = ['Gives the fare.', 'Names the pier.'].map((criterion) => ({
    criterion,
    met: false,
    why: '',
  }));
  expect(textOf([vote('a', criteria)])).toContain('Unmet: Gives the fare; Names the pier.\n');
});

test("a split panel shows each voter's answer per requirement, and the one that could not answer", () => {
  const errored: Vote = {
    model: 'd',
    sample: 0,
    cached: false,
    error: { code: 'TIMEOUT', message: 'No reply.' },
  };
  const votes = [
    vote('a', answers(true, false)),
    vote('b', answers(true, true)),
    vote('c', answers(true, false)),
    errored,
  ];
  expect(
    verdictText(tally({}, votes, { calls: 4, ms: 12_340, inputTokens: 4200, outputTokens: 90 })).split('\n'),
  ).toEqual([
    'Received: fail (score 50)',
    'Unmet: names the pier',
    '  ✓ gives the fare — It does.',
    '      ✓ a  ✓ b  ✓ c  ? d',
    '  ✗ names the pier — It does not.',
    '      ✗ a  ✓ b  ✗ c  ? d',
    'Votes: 2/4 agreed on fail',
    '  a: fail (score 50)',
    '  b: pass (score 100)',
    '  c: fail (score 50)',
    '  d: could not answer — No reply.',
    'Judge: a + b + c + d, 4 calls, 12.3 s, 4,200 tokens in, 90 out',
  ]);
});

test('samples are numbered, and a tie is explained', () => {
  const text = textOf([vote('a', answers(true)), vote('a', answers(false), 1)]);
  expect(text).toContain('      ✓ a #1  ✗ a #2\nVotes: 1/2 agreed on fail (a tie fails)');
});

test('a quote that is not in the material is flagged', () => {
  const criteria = answers(true, true).map((answer, index) => ({
    ...answer,
    quote: { text: `pier ${index}`, found: index === 0 },
  }));
  expect(textOf([vote('a', criteria)])).toMatch(
    /“pier 0”\n.*\n {6}“pier 1” \(quote not found in the material\)\n/,
  );
});

test('a reply with no claims says so', () => {
  const text = textOf([vote('a', [{ criterion: 'Hello!', met: true, why: '', noClaim: true }])]);
  expect(text).toContain('The response makes no factual claims.\n  – Hello!\n');
});

test('agent checks show scores from 0 to 1', () => {
  expect(verdictText(tally({}, [vote('a', answers(true, false))], { calls: 0, ms: 0 }), 1)).toContain(
    '(score 0.5)',
  );
});

test('no text from a user or a model can add a line or a control character', async () => {
  const hostile = fc.string({ unit: fc.constantFrom(...'a \n\r\t\b\x1b\x07\x85\x9b\u2028\u202e[') });
  await fc.assert(
    fc.property(hostile, hostile, hostile, hostile, (model, criterion, why, quote) => {
      const lines = textOf([
        vote(model, [{ criterion, met: false, why, quote: { text: quote, found: false } }]),
      ]).split('\n');
      expect(lines).toHaveLength(5);
      expect(lines.join('')).not.toMatch(/[\p{Cc}\u2028\u202e]/u);
    }),
    { seed: 7 },
  );
});

test('ordinary text in any script is left as it is', () => {
  expect(plainLine('مرحبا 你好 👩‍👧 C:\\new')).toBe('مرحبا 你好 👩‍👧 C:\\new');
  expect(plainText('one\r\n  two \x1b[2J')).toBe('one\n  two \\u001b[2J');
});
