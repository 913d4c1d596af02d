import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDataset } from '../../src/calibration/dataset/read.js';
import { pageMessageSchema } from '../../src/records/messages.js';
import { shortModel } from '../../src/records/model-names.js';
import { marksOf, segmentsOf } from '../../webview/judged/marks.js';
import { nextAfter, queueOf } from '../../webview/labels/queue.js';

test('highlighting never changes the text, however quotes overlap', async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 1 }), fc.array(fc.tuple(fc.nat(), fc.nat())), (text, pairs) => {
      const marks = pairs.map(([from, length], item) => {
        const start = from % text.length;
        return { start, end: start + 1 + (length % (text.length - start)), item, met: true };
      });
      const segments = segmentsOf(text, marks);
      expect(segments.map((segment) => segment.text).join('')).toBe(text);
      for (const mark of marks) {
        const covered = segments.filter((segment) => segment.marks.includes(mark));
        expect(covered.map((segment) => segment.text).join('')).toBe(text.slice(mark.start, mark.end));
      }
    }),
    { seed: 1 },
  );
});

test("a statement's evidence is marked in the source, and a requirement's in the response", () => {
  const quote = { text: 'PIER  2', found: true };
  const criteria = [
    { criterion: 'Names the pier', met: true, why: '', quote },
    { criterion: 'Go to pier 2.', met: true, why: '', quote },
  ];
  const marks = marksOf(criteria, {
    reply: new Map([['response', 'Go to pier 2.']]),
    sources: ['No.', 'It is pier 2.'],
    others: new Map(),
  });
  expect(Object.fromEntries(marks)).toMatchObject({
    response: [
      { item: 0, start: 6, end: 12 },
      { item: 1, start: 0, end: 12 },
    ],
    'source 1': [{ item: 1, start: 6, end: 12 }],
  });
});

const { cases } = parseDataset(
  JSON.stringify(
    Array.from({ length: 30 }, (_, at) => ({
      expected: 'pass',
      input: { botResponse: `Reply ${at}`, rubric: 'Any' },
      ...(at > 0 && { judgeSaid: 'pass', certainty: 1 - at / 30, reviewed: at % 10 > 0 }),
    })),
  ),
  'cases.json',
);
const placesOf = (queue: typeof cases) => queue.map(({ index }) => index);

test('the queue is least certain first, or a shuffle that its seed decides', () => {
  expect(placesOf(queueOf(cases, 'certainty', 1))).toEqual(placesOf(cases).reverse());
  const shuffled = placesOf(queueOf(cases, 'random', 123_456));
  expect(shuffled).toEqual(placesOf(queueOf(cases, 'random', 123_456)));
  expect(shuffled).not.toEqual(placesOf(queueOf(cases, 'random', 654_321)));
  expect(shuffled.toSorted((a, b) => a - b)).toEqual(placesOf(cases));
});

test('labelling goes on to the next unreviewed case, round the end of the queue too', () => {
  const next = (at: number) => nextAfter(cases, at, ({ reviewed }) => !reviewed)?.index;
  expect([next(0), next(10), next(20)]).toEqual([10, 20, 10]);
});

test.each([
  ['local/qwen3.5:4b ×3 (direct)', ['local/qwen3.5:4b', 'openai/gpt'], 'qwen3.5:4b ×3 (direct)'],
  ['a/alpha', ['b/alpha'], 'a/alpha'],
  ['a/alpha', ['alpha ×3'], 'a/alpha'],
  ['a/alpha + b/alpha + c/beta', [], 'a/alpha + b/alpha + beta'],
])('%s beside %j is called %s', (name, beside, short) => {
  expect(shortModel(name, beside)).toBe(short);
});

test('a page can name no command but the listed ones', () => {
  expect(pageMessageSchema.safeParse({ type: 'run', action: 'calibrate' }).success).toBe(true);
  expect(pageMessageSchema.safeParse({ type: 'run', action: 'setApiKey' }).success).toBe(false);
});
