import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { builtInCheckOf } from '../../src/agent/built-in-checks.js';
import { problemsOf } from '../../src/extension/verdicts/wording.js';
import { passed, ran } from './ran.js';

const spec = `const rubrics = { hours: ['Says nine'], other: ['Unrelated'] };
const options = { minScore: 50 };
test('hours', async ({ page }) => {
  const botResponse = await ask(page, 'When?');
  await expect({ botResponse, rubric: rubrics.hours }).toPassRubric(options);
});`;
const recorded = { botResponse: 'At nine.', rubric: ['Says nine'], minScore: 50 };
const edit = (from: string, to: string) => ran(spec, recorded).editedTo(spec.replace(from, to));

describe('a verdict stands, and moves with its line', () => {
  test.each([
    ['lines added above', 'const options', '\n\n// Note\nconst options', 8],
    [
      'a copy of the test added above',
      "test('hours'",
      `${spec.slice(spec.indexOf('test(')).replace("'hours'", "'copy'")}\ntest('hours'`,
      9,
    ],
    ['reformatting', "ask(page, 'When?')", 'ask(\r\n page, /* why */ "When?",\r\n)', 7],
    ['a renamed test', "test('hours'", "test.only('times'", 5],
    ['an edit to another constant', 'Unrelated', 'Changed', 5],
  ])('after %s', async (_, from, to, line) => {
    expect(await edit(from, to).entry()).toMatchObject({ stale: false, place: { line, length: 12 } });
  });
});

describe('an edit is stale, and is re-judged as written', () => {
  test.each([
    ['Says nine', 'Says ten', { ...recorded, rubric: ['Says ten'] }, false],
    ['50', '80, samples: 3', { ...recorded, minScore: 80, samples: 3 }, false],
    ['(options)', '()', { botResponse: 'At nine.', rubric: ['Says nine'] }, false],
    ['toPassRubric(options)', 'toScoreAtLeast(70)', { ...recorded, minScore: 70 }, false],
    ['.toPassRubric', '.not.toPassRubric', recorded, true],
  ])('%s → %s', async (from, to, input, negated) => {
    const edited = edit(from, to);
    expect((await edited.entry()).stale).toBe(true);
    const plan = await edited.plan();
    expect(plan.input).toEqual(input);
    expect(plan.draft.negated).toBe(negated);
  });

  test('on an agent check, in its own scale', async () => {
    const check =
      "runAgentEval({ judge: 'small', run(t) { t.judge.safety({ policy: 'No refunds', minScore: 0.5, jury: [a, b] }); } });";
    const rubric = builtInCheckOf('safety', [{ policy: 'No refunds' }]).input.rubric as string[];
    const conversation = [{ role: 'assistant' as const, content: 'No.' }];
    const { editedTo } = ran(check, { conversation, rubric, minScore: 50 }, ['safety']);
    expect((await editedTo(check.replace('refunds', 'gifts').replace('0.5', '0.8')).plan()).input).toEqual({
      conversation,
      rubric: [expect.stringContaining('No gifts')],
      minScore: 80,
    });
    await expect(editedTo(check.replace('jury', "context: { tools: 'none' }, jury")).plan()).rejects.toThrow(
      'context',
    );
    await expect(editedTo(check.replace('small', 'large')).plan()).rejects.toThrow('a judge of this check');
  });
});

describe('an edit that cannot be evaluated is stale, and the old rubric is never judged in its place', () => {
  test.each([
    ["['Says nine']", 'loadRubric()', 'The rubric was edited'],
    ["'Says nine'", '`Says ${hour}`', 'The rubric was edited'],
    ['When?', 'Where?', 'The botResponse was edited'],
    ['minScore: 50', '...shared', 'The code that builds this input'],
    ['.toPassRubric(options)', '.toBeTruthy()', 'no longer in its file'],
  ])('%s → %s', async (from, to, why) => {
    const edited = edit(from, to);
    expect((await edited.entry()).stale).toBe(true);
    await expect(edited.plan()).rejects.toThrow(why);
  });

  test.each([
    "const rows = [{ rubric: 'old' }]; for (const row of rows) expect({ botResponse, rubric: row.rubric }).toPassRubric();",
    "test.each([['old']])('t', (rubric) => expect({ botResponse, rubric }).toPassRubric());",
    "let rubric; beforeEach(() => { rubric = 'old'; }); expect({ botResponse, rubric }).toPassRubric();",
    "function make() { return 'old'; } expect({ botResponse, rubric: make() }).toPassRubric();",
    "expect({ botResponse, rubric: 'old', ...overrides }).toPassRubric();",
    "const rubric = ['old']; addPolicy(rubric); expect({ botResponse: 'x', rubric }).toPassRubric();",
  ])('%s', async (code) => {
    const edited = ran(code, { botResponse: 'x', rubric: 'as it ran' }).editedTo(code.replace('old', 'new'));
    expect((await edited.entry()).stale).toBe(true);
    await expect(edited.plan()).rejects.toThrow('was edited');
  });

  test('when the copy of the file that ran is lost', async () => {
    const { root, editedTo } = ran(spec, recorded);
    rmSync(join(root, '.judge'), { recursive: true });
    const edited = editedTo(spec.replace('nine', 'ten'));
    expect((await edited.entry()).stale).toBe(true);
    await expect(edited.plan()).rejects.toThrow('is gone');
  });
});

test("a wrapper's verdict stands on the test's line, and goes stale with that call alone", async () => {
  const code = `const good = (reply, rubric) => expect({ botResponse: reply, rubric }).toPassRubric();
await test.step('step', async () => {
  await good(reply, 'Says nine');
  other(1);
});`;
  const { editedTo } = ran(code, recorded, ['toPassRubric', 'await good', 'step(']);
  expect(await editedTo(code.replace('(1)', '(2)')).entry()).toMatchObject({
    stale: false,
    place: { line: 3, column: 9 },
  });
  await expect(editedTo(code.replace('nine', 'ten')).plan()).rejects.toThrow('your own function');
});

test('a check inside a step is fresh once it has been re-judged as edited, however far it moved', async () => {
  const code = "test.step('step', () => expect({ botResponse, rubric: ['Says nine'] }).toPassRubric());";
  const { editedTo, record } = ran(code, { botResponse: 'x', rubric: ['Says nine'] }, [
    'toPassRubric',
    'step(',
  ]);
  const edited = editedTo(code.replace('nine', 'nine, and then a good deal more'));
  record(await edited.plan());
  expect((await edited.entry()).stale).toBe(false);
});

test("a wrapper's call is stale when the copy of its file is lost", async () => {
  const code = 'const good = (rubric) => expect({ botResponse, rubric }).toPassRubric();\ngood(rubric);';
  const { result, editedTo } = ran(code, recorded, ['toPassRubric', 'good(']);
  result.sites[1]!.snapshot = '0'.repeat(32);
  expect((await editedTo(code).entry()).stale).toBe(true);
});

test('a matcher that was not awaited cannot be made green by a re-judge', async () => {
  const { result, editedTo } = ran(spec, recorded);
  const error = { code: 'CANCELLED', message: 'toPassRubric was not awaited.', input: recorded };
  Object.assign(result, { outcome: 'error', verdict: undefined, error });
  await expect(editedTo(spec).plan()).rejects.toThrow('not awaited');
});

test('a failure with no unmet requirement is still a problem', () => {
  const verdict = { ...passed().verdict!, pass: false, reasoning: 'The votes tied.' };
  expect(problemsOf({ ...passed(), outcome: 'fail', verdict })).toEqual(['Failed: The votes tied.']);
});
