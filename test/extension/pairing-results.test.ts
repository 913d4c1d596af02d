import { describe, expect, test } from 'vitest';
import { ran } from './ran.js';

/** Each text to replace, followed by its replacement. */
const edit = (code: string, ...swaps: string[]) =>
  swaps.reduce((text, from, at) => {
    if (at % 2 === 1) return text;
    expect(text).toContain(from);
    return text.replace(from, swaps[at + 1]!);
  }, code);

describe('two assertions on a reply that changes', () => {
  const first = "await expect({ botResponse: reply, rubric: ['Says nine'] }).toPassRubric(/* first */);";
  const second = "await expect({ botResponse: reply, rubric: ['Says five'] }).toPassRubric();";
  const spec = `test('a', async () => {
    let reply = await ask('When?');
    ${first}
    reply = await ask('How much?');
    ${second}
  });`;
  const ofFirst = (...swaps: string[]) =>
    ran(spec, { botResponse: 'At nine.', rubric: ['Says nine'] }, ['toPassRubric(/*']).editedTo(
      edit(spec, ...swaps),
    );
  const ofSecond = (...swaps: string[]) =>
    ran(spec, { botResponse: 'Five.', rubric: ['Says five'] }).editedTo(edit(spec, ...swaps));

  test.each(['Says ten', 'Says nine'])(
    'the first deleted and the second edited to "%s" is not guessed',
    async (rubric) => {
      for (const of of [ofFirst, ofSecond]) {
        const edited = of(first, '', 'Says five', rubric);
        expect((await edited.entry()).stale).toBe(true);
        await expect(edited.plan()).rejects.toThrow('not sure which response');
      }
    },
  );

  test.each([
    ['moved below the second question', first],
    ['deleted, with a new one at the end', first.replace('nine', 'ten')],
  ])("the first's reply is not judged once it is %s", async (_, added) => {
    const edited = ofFirst(first, '', second, second + added);
    expect((await edited.entry()).stale).toBe(true);
    await expect(edited.plan()).rejects.toThrow('A step before');
  });

  test('an edit or a deletion of one leaves the other alone, and both can be edited at once', async () => {
    expect((await ofSecond('Says nine', 'Says ten').entry()).stale).toBe(false);
    expect(
      (await ofSecond(first, 'console.log(reply); await expect(page).toHaveTitle("x");').entry()).stale,
    ).toBe(false);
    expect((await ofSecond('Says nine', 'Says ten', 'Says five', 'Says six').plan()).input).toEqual({
      botResponse: 'Five.',
      rubric: ['Says six'],
    });
  });
});

test('of two assertions that read alike, the edited one keeps its own reply', async () => {
  const asserts = "await expect({ botResponse: chat.last, rubric: ['Is polite'] }).toPassRubric";
  const spec = `test('a', async () => { await chat.say('Hi'); ${asserts}(/* first */); await chat.say('Bye'); ${asserts}(); });`;
  const edited = edit(spec, 'Is polite', 'Greets');
  const recorded = { botResponse: 'Hello.', rubric: ['Is polite'] };
  expect((await ran(spec, recorded, ['toPassRubric(/*']).editedTo(edited).plan()).input.rubric).toEqual([
    'Greets',
  ]);
  expect((await ran(spec, recorded).editedTo(edited).entry()).stale).toBe(false);
});

describe('an agent check', () => {
  const spec = `const scenario = { question: 'Book a seat', rubric: ['Books it'] };
  const agent = async () => ({ text: 'Booked.' });
  const greet = (t) => t.send('Hello');
  test('other', async () => { await ask('Elsewhere'); });
  test('a', () => runAgentEval({ agent, judge, history: [{ role: 'user', content: 'Earlier' }], async run(t) {
    await greet(t);
    await t.send(scenario.question);
    await t.approve();
    t.calledTool('book');
    t.judge.rubric(scenario.rubric);
    await t.send('Thanks');
  } }));`;
  const conversation = [{ role: 'assistant' as const, content: 'Booked.' }];
  const after = (...swaps: string[]) =>
    ran(spec, { conversation, rubric: ['Books it'] }, ['rubric(']).editedTo(edit(spec, ...swaps));

  test.each([
    ['Book a seat', 'Cancel my seat'],
    ['Hello', 'Go away'],
    ['t.approve()', 't.deny()'],
    ['t.calledTool', "await t.send('And another'); t.calledTool"],
    ['Earlier', 'Long ago'],
    ['Booked.', 'No.'],
  ])('is stale after %s → %s, and the old reply is not confirmed', async (from, to) => {
    expect((await after(from, to).entry()).stale).toBe(true);
    await expect(after(from, to).plan()).rejects.toThrow('A step before');
    await expect(after(from, to, 'Books it', 'Is kind').plan()).rejects.toThrow('A step before');
    const withNoJudge = ran(spec, {}, ['calledTool(']).editedTo(edit(spec, from, to));
    expect((await withNoJudge.entry()).stale).toBe(true);
  });

  test.each([
    ['Thanks', 'Goodbye'],
    ['Elsewhere', 'Anywhere'],
    ["'book'", "'hold'"],
    ['t.calledTool', "t.judge.rubric(['Is kind']); t.calledTool"],
  ])('stands after %s → %s', async (from, to) => {
    expect((await after(from, to).entry()).stale).toBe(false);
  });

  test('is re-judged by its edited rubric, unless another was added above it', async () => {
    expect((await after('Books it', 'Is kind').plan()).input).toEqual({ conversation, rubric: ['Is kind'] });
    const added = after(
      'Books it',
      'Is kind',
      'await t.approve',
      "t.judge.rubric(['Asks first']); await t.approve",
    );
    await expect(added.plan()).rejects.toThrow('not sure which response');
  });
});

test('a step in a hook, or later in a loop, counts too', async () => {
  const spec = `test.beforeEach(async ({ page }) => { await page.goto('/shop'); });
  test('a', async ({ page }) => { while (more()) {
    await expect({ botResponse: await last(page), rubric: ['Helps'] }).toPassRubric();
    await page.type('#question', 'More?');
  } });`;
  const { editedTo } = ran(spec, { botResponse: 'Yes.', rubric: ['Helps'] });
  for (const word of ['shop', 'More']) {
    await expect(editedTo(edit(spec, word, 'other')).plan()).rejects.toThrow('A step before');
  }
});

test("a wrapper's own rubric is re-judged for its second call too", async () => {
  const spec = `async function polite(question) {
    await expect({ botResponse: await ask(question), rubric: ['Is polite'] }).toPassRubric();
    if (again()) await polite(question);
  }
  test('a', async () => { await polite('Hi'); await polite('Bye'); });`;
  const { editedTo } = ran(spec, { botResponse: 'Bye.', rubric: ['Is polite'] }, [
    'toPassRubric',
    "polite('Bye",
  ]);
  expect((await editedTo(edit(spec, 'Is polite', 'Is kind')).plan()).input.rubric).toEqual(['Is kind']);
});

describe('a table', () => {
  const objects = "[{ reply: 'At nine.', rubric: ['Says nine'] }, { reply: 'Five.', rubric: ['Says five'] }]";
  const arrays = "[['At nine.', ['Says nine']], ['Five.', ['Says five']]]";
  const asserts = 'await expect({ botResponse: reply, rubric }).toPassRubric();';
  const nine = { botResponse: 'At nine.', rubric: ['Says nine'] };
  const five = { botResponse: 'Five.', rubric: ['Says five'] };
  const each = `test.each(${objects})('$reply', async ({ reply, rubric }) => { ${asserts} });`;

  test.each([
    each,
    `it.concurrent.each(${arrays} as const)('%s', async (reply: string, rubric) => { ${asserts} });`,
    `test.for(${arrays})('%s', async ([reply, rubric], context) => { ${asserts} });`,
    `describe.each(${objects})('x', ({ reply: text, rubric }) => { const reply = text; test('a', async () => { ${asserts} }); });`,
    `const rows = ${objects}; for (const { reply, rubric } of rows) test(reply, async () => { ${asserts} });`,
    `const rows = ${objects}; rows.forEach((row) => test('a', async () => {
      await page.fill('#question', row.reply);
      await expect({ botResponse: await ask(row.reply), rubric: row.rubric }).toPassRubric();
    }));`,
  ])('only the edited row is stale, and it is re-judged: %s', async (spec) => {
    const edited = edit(spec, 'Says five', 'Says six');
    expect((await ran(spec, nine).editedTo(edited).entry()).stale).toBe(false);
    const { editedTo, record } = ran(spec, five);
    expect((await editedTo(edited).entry()).stale).toBe(true);
    const plan = await editedTo(edited).plan();
    expect(plan.input).toEqual({ botResponse: 'Five.', rubric: ['Says six'] });
    record(plan);
    expect((await editedTo(edited).entry()).stale).toBe(false);
    expect((await editedTo(edit(edited, 'Says six', 'Says seven')).plan()).input.rubric).toEqual([
      'Says seven',
    ]);
  });

  test('rows that change places keep their verdicts', async () => {
    const swapped =
      "[{ reply: 'Five.', rubric: ['Says five'] }, { reply: 'At nine.', rubric: ['Says nine'] }]";
    expect(
      (
        await ran(each, five)
          .editedTo(edit(each, objects, swapped))
          .entry()
      ).stale,
    ).toBe(false);
  });

  const asked = edit(each, 'botResponse: reply', 'botResponse: await ask(reply)');
  test.each([
    ['a row is added', each, ['[{', "[{ reply: 'New.', rubric: ['Is new'] }, {"]],
    ["the row's question is edited", asked, ['Five.', 'Six?']],
    [
      'two rows could have given the result',
      edit(asked, 'Says nine', 'Says five'),
      ['Says five', 'Says six'],
    ],
    ['the test alters the row', edit(each, 'await', 'reply = tidy(reply); await'), ['Five.', 'Six.']],
  ])('the test must run when %s', async (_, spec, swaps) => {
    const edited = ran(spec, five).editedTo(edit(spec, ...swaps));
    expect((await edited.entry()).stale).toBe(true);
    await expect(edited.plan()).rejects.toThrow('was edited');
  });
});
