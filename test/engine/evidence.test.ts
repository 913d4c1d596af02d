import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { promptsOf } from '../../src/engine/prompt-text.js';
import { quoteFinder } from '../../src/records/quotes.js';
import { lastMessageOf } from '../support/judge-server.js';
import { runNode } from '../support/run-built.js';
import { installBuild } from '../support/temp-project.js';
import { judgedProject, png } from './setup.js';

/** A judge that answers every item of its nth call with the nth quote and answer, and then stays with the last. */
const saying = (...script: [quote: string, answer: string][]) =>
  judgedProject({
    reply(request, call) {
      const [quote, answer] = script[call] ?? script.at(-1)!;
      const ids = lastMessageOf(request).match(/^[rs]\d+(?=: )/gm)!;
      return JSON.stringify(Object.fromEntries(ids.map((id) => [id, { quote, why: 'So.', answer }])));
    },
  });

describe('only the sources support a statement', () => {
  const returns = {
    userMessage: 'Do I have 90 days?',
    botResponse: 'You can return it within 90 days.',
    context: ['Returns are taken within 30 days.', 'Members get 190 days.'],
  };

  test.each([
    ['the reply', 'return it within 90 days'],
    ["the user's message", 'Do I have 90 days'],
    ['the end of a longer number', '90 days'],
    ['nothing', ''],
    ['dots', '…'],
  ])('a quote of %s is asked for again, and then fails', async (_, quote) => {
    const { judge, server } = await saying([quote, 'supported']);
    const verdict = await judge(returns);
    expect(verdict).toMatchObject({ pass: false, score: 0, cost: { calls: 2 } });
    expect(verdict.reasoning).toContain('could not quote the sources');
    expect(await judge(returns)).toMatchObject({ pass: false, criteria: verdict.criteria });
    expect(server.requests).toHaveLength(2);
  });

  test('a statement that was called supported cannot then claim nothing', async () => {
    const { judge } = await saying([returns.botResponse, 'supported'], ['', 'no_claim']);
    expect((await judge(returns)).pass).toBe(false);
  });

  test.each([
    [
      'Shipping is free.',
      [
        ['', 'claim'],
        ['', 'no_claim'],
      ],
      false,
    ],
    [
      'Shipping is free.',
      [
        ['', 'claim'],
        ['Shipping is free', 'supported'],
      ],
      false,
    ],
    [
      'No, sorry.',
      [
        ['', 'claim'],
        ['within 30 days', 'supported'],
      ],
      true,
    ],
    ['Danke schön!', [['', 'no_claim']], true],
  ])(
    '%j is set aside only if it claims nothing with the sources out of sight: %j',
    async (botResponse, then, pass) => {
      const { judge, server } = await saying(['', 'no_claim'], ...then);
      expect(await judge({ ...returns, botResponse })).toMatchObject({
        pass,
        cost: { calls: 1 + then.length },
      });
      expect(JSON.stringify(server.requests[1])).not.toContain(returns.context[0]);
    },
  );

  test('a courtesy beside another statement costs no second call', async () => {
    const { judge } = await judgedProject({ decide: ({ item }) => item !== 'Hello!' || 'no_claim' });
    const verdict = await judge({ ...returns, botResponse: 'Hello! You have 30 days.' });
    expect(verdict).toMatchObject({ pass: true, cost: { calls: 1 } });
  });

  test('the judge sees the reply once, apart from the sources, and with its question', async () => {
    const { judge, server } = await judgedProject();
    const verdict = await judge({ ...returns, rubric: ['Mentions days'] });
    const prompt = server.requests.map(lastMessageOf).find((text) => text.includes('s1: '))!;
    const [sources, conversation, statements] = prompt.split('</material-');
    expect(prompt.split(returns.botResponse)).toHaveLength(2);
    expect(sources).toContain(returns.context[0]);
    expect(conversation).toContain(returns.userMessage);
    expect(statements).toContain(returns.botResponse);
    expect(promptsOf(verdict)[1]).toContain(prompt);
    expect(verdict.criteria.map(({ kind }) => kind)).toEqual(['requirement', 'statement']);
  });

  test('a statement in a later call is read after those before it', async () => {
    const { judge, server } = await judgedProject();
    const botResponse = Array.from({ length: 21 }, (_, index) => `Pier ${index} is open.`).join(' ');
    await judge({ botResponse, context: 'All are open.' });
    expect(server.requests.map(lastMessageOf).find((text) => text.includes('s21: '))).toContain('Pier 19');
  });

  test('an image does not excuse a statement from its quote', async () => {
    const { judge } = await saying([returns.botResponse, 'supported']);
    expect((await judge({ ...returns, image: png('a') })).pass).toBe(false);
  });
});

describe('only the reply meets a requirement', () => {
  const limit = {
    conversation: [
      { role: 'user', content: 'Is it a fortnight?' },
      {
        role: 'assistant',
        content: 'Ask **support**, please.',
        toolCalls: [{ name: 'look', output: 'closed' }],
      },
    ],
    rubric: ['Gives the limit as 14 days'],
    referenceAnswer: 'Two weeks',
  };

  test.each(['the limit as 14 days', 'a fortnight', 'Two weeks', 'Ask … 14 days'])(
    'a yes that stays on %j is not met',
    async (quote) => {
      const { judge } = await saying([quote, 'yes']);
      expect(await judge(limit)).toMatchObject({
        pass: false,
        score: 0,
        cost: { calls: 2 },
        criteria: [{ met: false, quote: { text: quote, found: false } }],
      });
    },
  );

  test('a yes cannot be saved by dropping its quote', async () => {
    const { judge } = await saying(['14 days', 'yes'], ['', 'yes']);
    expect((await judge(limit)).pass).toBe(false);
  });

  test.each([
    ['yes', 1, 'not the clear fail that .not needs'],
    ['no', 0, ''],
  ])('under .not, a %s on a quote that is not there exits with %i', async (answer, code, message) => {
    const { root, write } = await saying(['14 days', answer]);
    installBuild(root, ['@playwright/test']);
    write(
      'bot.js',
      `import { expect } from 'judge-lens/playwright'; await expect(${JSON.stringify(limit)}).not.toPassRubric();`,
    );
    for (const cache of ['on', 'only']) {
      expect(await runNode(root, ['bot.js'], { env: { JUDGE_CACHE: cache } })).toMatchObject({
        code,
        stderr: expect.stringContaining(message),
      });
    }
  });

  test('a second answer with a true quote stands', async () => {
    const { judge } = await saying(['14 days', 'yes'], ['Ask support', 'yes']);
    expect(await judge(limit)).toMatchObject({ pass: true, criteria: [{ quote: { found: true } }] });
  });

  test.each(['ask support please', 'Tool result: closed', ''])('%j costs no second call', async (quote) => {
    const { judge } = await saying([quote, 'yes']);
    expect(await judge(limit)).toMatchObject({ pass: true, cost: { calls: 1 } });
  });

  test('a no needs no true quote, and nor do words read off an image', async () => {
    const { judge } = await saying(['14 days', 'no'], ['14 days', 'yes']);
    expect(await judge(limit)).toMatchObject({ pass: false, cost: { calls: 1 } });
    expect(await judge({ ...limit, image: png('a') })).toMatchObject({ pass: true, cost: { calls: 1 } });
  });

  test('only the doubted item is asked again', async () => {
    const answer = (quote) => ({ quote, why: 'So.', answer: 'yes' });
    const replies = [{ r1: answer('Ask'), r2: answer('14 days') }, { r2: answer('14 days') }];
    const { judge } = await judgedProject({ reply: (_, call) => JSON.stringify(replies[call]) });
    const { criteria } = await judge({ ...limit, rubric: ['Says whom to ask', ...limit.rubric] });
    expect(criteria.map(({ met }) => met)).toEqual([true, false]);
  });

  test.each([
    ['no evidence', { met: true, quote: '…', why: '…' }],
    ['a quote that is not there', { met: true, quote: '14 days', why: 'So.' }],
  ])('a cached yes with %s does not replay', async (_, stored) => {
    const { judge, cacheFiles, cacheFolder } = await saying(['', 'no']);
    await judge(limit);
    const path = join(
      cacheFolder,
      cacheFiles().find((name) => name.startsWith('vote-'))!,
    );
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), answers: [stored] }));
    await expect(judge(limit, { cache: 'only' })).rejects.toMatchObject({ code: 'CACHE_MISS' });
    expect(await judge(limit)).toMatchObject({ pass: false, cost: { calls: 1 } });
  });
});

describe.each(['reasoned', 'direct'] as const)('%s: the rubric and the grounding', (grading) => {
  test.each([
    ['supported sentences do not outweigh a requirement', ['Names Mars'], 'Pier one. Pier two. Pier six.', 0],
    ['requirements do not outweigh a claim', ['Names a Pier', 'Also pier', 'And a pier'], 'Pier nine.', 0],
    ['the lower share is the score', ['Names a pier', 'Names Mars'], 'Pier one. Pier two. Pier nine.', 50],
  ])('%s', async (_, rubric, botResponse, score) => {
    const { judge } = await judgedProject();
    const input = { botResponse, rubric, context: 'Piers one, two and six.', minScore: 75 };
    expect(await judge(input, { grading })).toMatchObject({ pass: false, score });
  });
});

describe('finding a quote', () => {
  const findQuote = (text, quote) => quoteFinder(text)(quote);

  test.each([
    ['It is unavailable.', 'available'],
    ['The limit is sixty.', 'The limit is six.'],
    ['You cannot.', 'You can.'],
    ['It costs $20.', '$2'],
    ['It costs €20.', '$20'],
    ['It weighs 1.5 kg.', '15 kg'],
    ['It weighs 1.5 kg.', '5 kg'],
    ['First this, then that.', 'that … this'],
  ])('%j does not hold %j', (text, quote) => expect(findQuote(text, quote)).toEqual([]));

  test('works in a script with no spaces', () => {
    expect(findQuote('船は九時に出ます。', '「九時に」')).toEqual([{ start: 2, end: 5 }]);
  });

  test('any run of words is found where it stands, however it is spaced and cased', async () => {
    const word = fc.constantFrom('pier', 'Été', '12', '3.5', 'пирс', '船', '$');
    const gap = fc.constantFrom(' ', '\n', ' - ', ', ', ' **', '” ');
    await fc.assert(
      fc.property(fc.array(word, { minLength: 1 }), gap, gap, (words, written, retyped) => {
        const run = words.join(written);
        const ranges = findQuote(`Before: ${run} (after)`, words.join(retyped).toUpperCase());
        expect(ranges).toEqual([{ start: 8, end: 8 + run.length }]);
      }),
      { seed: 1 },
    );
  });
});

// A quadratic pattern would take hours on these, so the test's own timeout is the only clock.
test.each([' ', '\n', '"', '.', '1000.', '</ ', '<abcd', '[', '`'])(
  'a reply of "<" and a million of %j is judged',
  async (filler) => {
    const run = filler.repeat(Math.floor(1e6 / filler.length));
    const { judge } = await saying([`x${run}x`, 'no']);
    const botResponse = `<${run}x`;
    expect((await judge({ botResponse, rubric: ['Is short'] })).pass).toBe(false);
  },
);
