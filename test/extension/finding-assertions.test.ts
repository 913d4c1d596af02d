import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { literalInputOf } from '../../src/extension/rejudge/edited-input.js';
import { findCalls, fingerprintOf } from '../../src/extension/source/calls.js';

const assertionsIn = async (text: string, path = 'a.ts') =>
  (await findCalls(text, path)).filter((call) => call.isAssertion);
const literalOf = async (text: string) => literalInputOf((await assertionsIn(text))[0]!);

test('finds matchers and agent checks, and nothing in comments or strings', async () => {
  const found = await assertionsIn(`
    // expect(a).toPassRubric()
    const text = 'expect(a).toPassRubric()';
    test.describe('group', () => test('one', async () => {
      await expect.soft(a as Input).not.toScoreAtLeast(50);
      await test.step('step', () => expect(a).resolves.toBeGroundedIn<X>(b));
      t.judge.safety({ policy }).soft();
      t.judge.check('custom', {});
      court.rubric('other');
    }));`);
  expect(found.map(({ name, negated, soft }) => [name, negated, soft])).toEqual([
    ['toScoreAtLeast', true, true],
    ['toBeGroundedIn', false, false],
    ['judge.safety', false, true],
    ['judge.check', false, false],
  ]);
  expect(found[1]!.titles()).toEqual(['group', 'one']);
});

test.each([
  ['a.jsx', 'render(<Chat title="it\'s" />);'],
  ['a.tsx', 'const size: number = 1; render(<Chat size={size} />);'],
  ['a.mts', 'const same = <T>(value: T): T => value;'],
  ['a.js', 'const half = ;'],
])('finds an assertion in %s after %s', async (path, code) => {
  expect(await assertionsIn(`${code}\nawait expect(input).toPassRubric();`, path)).toHaveLength(1);
});

test('reads constants, templates, spreads and joined text', async () => {
  expect(
    await literalOf(`
      const hour = 9, base = { userMessage: 'When?' } as const;
      const rubrics = { hours: ['Says ' + hour, \`Says \${hour}:00\\n\`] };
      { const hour = 10; }
      const botResponse = ['We open', 'at nine.'].join(' ');
      expect({ ...base, botResponse, 'rubric': [...rubrics.hours, \` Is polite \`.trim()] }).toScoreAtLeast(5_0, { strict: true });`),
  ).toEqual({
    userMessage: 'When?',
    botResponse: 'We open at nine.',
    rubric: ['Says 9', 'Says 9:00\n', 'Is polite'],
    minScore: 50,
    strict: true,
  });
});

test.each([
  "import { rubric } from './rubrics';",
  "let rubric = 'a'; beforeEach(() => { rubric = 'b'; });",
  "const rubric = ['a']; rubric.push('b');",
  "const rubric = ['a']; rubric[0] = 'b';",
  'const rubric = `Says ${city}`;',
  "const all = { a: 'a', ...more }; const rubric = all.a;",
  "const { rubric = 'a' } = row;",
  'const rubric = other, other = rubric;',
  "const rubric = 'a'; for (const rubric of rubrics)",
  "const rubric = 'a'; const check = (rubric) =>",
])('an assertion is not literal after %s', async (code) => {
  expect(await literalOf(`${code} expect({ botResponse: 'x', rubric }).toPassRubric();`)).toBeUndefined();
});

test('reads any string as JavaScript does', () =>
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), async (text) => {
      const input = await literalOf(
        `expect({ botResponse: ${JSON.stringify(text)}, rubric: 'r' }).toPassRubric()`,
      );
      expect(input?.botResponse).toBe(text);
    }),
    { seed: 5, numRuns: 200 },
  ));

test('half-typed code never throws', () => {
  const code =
    "const a = [`x${b.c[0]}`, ...d]; test('t', async ({ e }) => { await expect({ a, f: g(e) }).not.toPassRubric({ h: 1 }); });";
  return fc.assert(
    fc.property(fc.nat(code.length), fc.nat(12), async (at, length) => {
      for (const call of await assertionsIn(code.slice(0, at) + code.slice(at + length))) {
        expect(fingerprintOf(call)).toContain('toPassRubric');
        expect(literalInputOf(call)?.rubric).toBeUndefined();
      }
    }),
    { seed: 5, numRuns: 300 },
  );
});
