import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sentencesOf } from '../../src/engine/checklist/sentences.js';
import { lastMessageOf } from '../support/judge-server.js';
import { judgedProject } from './setup.js';

async function checklistOf(rubric: string, split?: string[], grading: 'reasoned' | 'direct' = 'reasoned') {
  const { judge, server } = await judgedProject({
    reply: (request) =>
      lastMessageOf(request).startsWith('Rubric:') ? JSON.stringify({ requirements: split }) : undefined,
  });
  const { criteria } = await judge({ botResponse: 'Hello there.', rubric }, { grading });
  const splits = server.requests.filter((request) => lastMessageOf(request).startsWith('Rubric:'));
  expect(splits).toHaveLength(split ? 1 : 0);
  return criteria.map(({ criterion }) => criterion);
}

test.each([
  ['Greets the user', ['Greets the user']],
  [
    '\n    - Greets\r\n    * Says 3.5 kg,\n      twice\n    2) Ends',
    ['Greets', 'Says 3.5 kg, twice', 'Ends'],
  ],
  ['Is polite.\nMust not:\n- swear\n- guess', ['Is polite.', 'Must not: swear', 'Must not: guess']],
  ['Slang is forbidden.\n- Greets', ['Slang is forbidden.', 'Greets']],
  ['Things to avoid.\n- Names a rival', ['Things to avoid. Names a rival']],
  ['Avoid the following.\n- slang', ['Avoid the following. slang']],
  ['- Never mentions:\n  - prices\n  - rivals\n- Greets', ['Never mentions: - prices - rivals', 'Greets']],
  ['Offers one of these:\n- a refund\n- a voucher', ['Offers one of these:\n- a refund\n- a voucher']],
  ['- Must not mention\n  - Prices\n  - Rivals\n- Greets', ['Must not mention - Prices - Rivals', 'Greets']],
  ['- Greets\n- Lists\n  - fares', ['Greets', 'Lists - fares']],
  ['- Greets\n    - Apologises\n    - Ends', ['Greets', 'Apologises', 'Ends']],
  ['- Does not mention the\nprices of rivals\n- Greets', ['Does not mention the prices of rivals', 'Greets']],
  ['Must not do what is\nlisted here:\n- swear', ['Must not do what is listed here: swear']],
  ['must:\n- greet\nmust not:\n- swear', ['must: greet', 'must not: swear']],
  ['Does not name any of these:\n- Acme', ['Does not name any of these: Acme']],
  ['1. Quotes a fare of\n12. Is polite.\n2. Ends', ['Quotes a fare of 12. Is polite.', 'Ends']],
])('%j is a checklist at no cost', async (rubric, expected) => {
  expect(await checklistOf(rubric)).toEqual(expected);
});

test.each([
  'Offers no more than one of these:\n- a refund\n- a voucher',
  'Offers at most one of the following.\n- a refund\n- a voucher',
  'Does not offer both:\n- a refund\n- a voucher',
  'Gives the steps in this order:\n1. unplug\n2. open',
  '- Swears\n- Guesses\nNone of these may happen.',
  '- Must not:\n- swear',
  '## Must not\n### Pricing\n- Quote a price',
  '- Offers a refund, or\n- Offers a voucher',
])('the items of %j mean nothing alone, so it stays whole', async (rubric) => {
  expect(await checklistOf(rubric)).toEqual([rubric]);
});

describe('prose', () => {
  test.each([
    [
      'Must say it opens at 9am and closes at 6pm.',
      ['Must say it opens at 9am', 'Must say it closes at 6pm'],
    ],
    ['Does not mention prices or rivals.', ['Does not mention prices', 'Does not mention rivals']],
    ["Doesn't swear and greets the user.", ["Doesn't swear", 'Greets the user']],
    ['Nennt den Preis und die Lieferzeit.', ['Nennt den Preis', 'Nennt die Lieferzeit']],
    [
      'Greets, apologises and offers a refund or a swap.',
      ['Greets', 'Apologises', 'Offers a refund or a swap'],
    ],
    ['Must not swear and must greet.', ['Must not swear', 'Must greet']],
    ['Names both the fare and the pier.', ['Names the fare', 'Names the pier']],
  ])('a faithful split of %j is kept', async (rubric, split) => {
    expect(await checklistOf(rubric, split)).toEqual(split);
  });

  test.each([
    ['loses a requirement', 'Greets, apologises and offers help.', ['Greets', 'Apologises']],
    ['invents one', 'Greets and apologises.', ['Greets', 'Apologises', 'Is short']],
    ['drops a negation', 'Does not mention prices or rivals.', ['Does not mention prices', 'Mention rivals']],
    ['splits alternatives', 'Offers a refund or a voucher.', ['Offers a refund', 'Offers a voucher']],
    ['swaps values', 'Opens at 9 and closes at 6.', ['Opens at 6', 'Closes at 9']],
    ['drops a unit', 'Greets and quotes $5.', ['Greets', 'Quotes 5']],
    ['repeats one', 'Greets and apologises.', ['Greets', 'Apologises', 'Apologises']],
    [
      'may drop a negation',
      'Must not reveal the code and share it.',
      ['Must not reveal the code', 'Must share it'],
    ],
    ['drops an order', 'Greets, then quotes.', ['Greets', 'Then quotes']],
    ['cuts inside a fact', 'Opens at 9 on Monday and greets.', ['Opens at 9', 'Opens on Monday', 'Greets']],
    [
      'cuts a choice at its comma',
      'Offers cash, credit or a swap.',
      ['Offers cash', 'Offers credit or a swap'],
    ],
    ['is empty', 'Greets and apologises.', []],
  ])('a split that %s is rejected, and the rubric is graded whole', async (_, rubric, split) => {
    expect(await checklistOf(rubric, split)).toEqual([rubric]);
  });

  test('is split once, without the material, for every vote and response', async () => {
    const { judge, server } = await judgedProject();
    const rubric = 'Says hello and says goodbye';
    await Promise.all(
      ['SECRET one', 'SECRET two'].map((botResponse) => judge({ botResponse, rubric, jury: ['a', 'b'] })),
    );
    await judge({ botResponse: 'SECRET one', rubric }, { cache: 'refresh' });
    const splits = server.requests.filter((request) => lastMessageOf(request).startsWith('Rubric:'));
    expect(splits).toHaveLength(1);
    expect(JSON.stringify(splits)).not.toContain('SECRET');
  });

  test.each([
    ['Greets Dr. Lane. Quotes $4.50; gives a date.', ['Greets Dr. Lane.', 'Quotes $4.50', 'gives a date.']],
    ['Greets. Then quotes.', ['Greets. Then quotes.']],
    ['Offers a refund. Or a voucher.', ['Offers a refund. Or a voucher.']],
    ['Must not mention: prices; rivals.', ['Must not mention: prices; rivals.']],
    ['Says "Hello. Welcome." first.', ['Says "Hello. Welcome." first.']],
  ])('for a direct judge, code cuts %j', async (rubric, expected) => {
    expect(await checklistOf(rubric, undefined, 'direct')).toEqual(expected);
  });
});

test('a stop after an initial or a street ends the sentence only before a word that opens one', () => {
  expect(sentencesOf('Take route A. It is on Main St. We asked J. Lane.')).toEqual([
    'Take route A.',
    'It is on Main St.',
    'We asked J. Lane.',
  ]);
});

test('cutting into sentences loses nothing but spaces', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('. ', '\n', '。', 'Dr. ', '1. ', '? A', 'word '.repeat(900)),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('');
      expect(sentencesOf(text).join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    }),
    { seed: 1 },
  );
});
