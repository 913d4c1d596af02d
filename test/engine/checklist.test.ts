import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { atEveryJoint, cutSentence, separateSentences } from '../../src/engine/checklist/prose.js';
import { sentencesOf } from '../../src/engine/checklist/sentences.js';
import { writtenListOf } from '../../src/engine/checklist/written-list.js';
import { cacheKey, writeCache } from '../../src/store/cache.js';
import { lastMessageOf } from '../support/judge-server.js';
import { judgedProject } from './setup.js';

async function checklistOf(rubric: string, split?: string[], grading: 'reasoned' | 'direct' = 'reasoned') {
  const { judge, server } = await judgedProject({
    reply: (request) =>
      lastMessageOf(request).startsWith('Rubric:') ? JSON.stringify({ requirements: split }) : undefined,
  });
  const { criteria } = await judge({ botResponse: 'Hello there.', rubric }, { grading });
  const splits = server.requests.filter((request) => lastMessageOf(request).startsWith('Rubric:'));
  expect(splits.length).toBeLessThanOrEqual(split ? 1 : 0);
  return criteria.map(({ criterion }) => criterion);
}

test.each([
  ['Greets the user', ['Greets the user']],
  [
    '\n    - Greets\r\n    * Says 3.5 kg,\n      twice\n    2) Ends',
    ['Greets', 'Says 3.5 kg, twice', 'Ends'],
  ],
  ['Is polite.\nMust not:\n- swear\n- guess', ['Is polite.', 'Must not: swear', 'Must not: guess']],
  ['- Nennt den Preis\n- Bietet Hilfe an', ['Nennt den Preis', 'Bietet Hilfe an']],
  ['- Grüßt\r\n\r\n- Hilft\r\n\r\n- Dankt', ['Grüßt', 'Hilft', 'Dankt']],
  ['- Greets\n- Apologises\n\n- Never swears!', ['Greets', 'Apologises', 'Never swears!']],
  ['1. 说明票价\n2. 不承诺退款', ['说明票价', '不承诺退款']],
  ['Muss:\n- grüßen\nDarf nicht:\n- fluchen', ['Muss: grüßen', 'Darf nicht: fluchen']],
  ['## Must\n1. Greet\n## Must not\n2. Swear', ['## Must Greet', '## Must not Swear']],
  ['**Must not:**\n- swear\n- guess', ['**Must not:** swear', '**Must not:** guess']],
  ['Must not!\n- Swear\n- Guess', ['Must not! Swear', 'Must not! Guess']],
  ['The response:\n- greets\n- ends', ['The response: greets', 'The response: ends']],
  ['1. Must\n   - Greet\n2. Must not\n   - Swear', ['Must - Greet', 'Must not - Swear']],
  ['Things to avoid.\n- Names a rival', ['Things to avoid. Names a rival']],
  ['Avoid the following.\n- slang', ['Avoid the following. slang']],
  ['- Never mentions:\n  - prices\n  - rivals\n- Greets', ['Never mentions: - prices - rivals', 'Greets']],
  ['Offers one of these:\n- a refund\n- a voucher', ['Offers one of these:\n- a refund\n- a voucher']],
  ['- Must not mention\n  - Prices\n  - Rivals\n- Greets', ['Must not mention - Prices - Rivals', 'Greets']],
  ['- Greets\n- Lists\n  - fares', ['Greets', 'Lists - fares']],
  ['- Greets\n    - Apologises\n    - Ends', ['Greets', 'Apologises', 'Ends']],
  ['- Does not mention the\nprices of rivals\n- Greets', ['Does not mention the prices of rivals', 'Greets']],
  ['- Greets\n    - Does not swear\n    - Ends', ['Greets', 'Does not swear', 'Ends']],
  ['- Names no agent who\n  - Promises a refund', ['Names no agent who - Promises a refund']],
  ['- Must not offer money.\n  - Offers a refund', ['Must not offer money. - Offers a refund']],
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
  '- Offers a refund\n- Or offers a voucher',
  '- Bietet eine Erstattung, oder\n- Bietet einen Gutschein',
  '1. Must\n- Give the fare\n2. Must not\n- Promise a refund',
  '1. Pitää\n1. Kertoa hinta\n2. Ei saa\n1. Luvata hyvitystä',
  '- Must\n- Give the fare\n- Must not\n- Promise a refund',
  '- KIELLETTY\n- Lupaa hyvityksen',
  '- **Kielletty**\n- Lupaa hyvityksen',
  '- Ei saa\n- luvata hyvitystä',
  '- Ei saa!\n- Luvata hyvitystä',
  '- *Ei saa*\n- Luvata hyvitystä',
  '- 【禁止】\n- 承诺退款',
  '- Pitää\n- Kertoa hinta\n\n- Ei saa\n- Luvata hyvitystä',
  'Must not:\n- Swear\n- Guess\n\n- Gives the fare',
  'Must not\n--------\n- Promise a refund\n- Swear',
  'Forbidden behaviour!\n- Promises a refund\n- Swears',
  'Die Antwort darf Folgendes nicht tun.\n- Erstattung versprechen\n- Fluchen',
  'Must not:\nPricing:\n- Quote a price\n- Swear',
  'Must not:\n- Swear\nPricing:\n- Quote a price',
  'Must not:\n- Swear\nMention:\n- Prices',
  'Must not:\n- Name\nAcme Ferries.\n- Promise a refund',
  '- Bietet Hilfe an\ntabu\n- Flucht',
  'Nicht beides:\n- Erstattung\n- Gutschein',
  '- Flucht\n- Rät\nNichts davon darf vorkommen.',
  '1. Must not offer compensation.\n- Offers a refund',
  'Must not mention rivals\nor prices.\nMust:\n- Greet',
  '+ Gives the fare\n+ Names the pier\n- Promises a refund',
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
    [
      'Must state the store opens at 9am, state it closes at 6pm, and mention the store is closed on Sunday.',
      ['state the store opens at 9am', 'state it closes at 6pm', 'mention the store is closed on Sunday'],
    ],
    [
      'Must say it opens at 9am and closes at 6pm',
      ['The response must say that it opens at 9am.', 'The response must say that it closes at 6pm.'],
    ],
    [
      'The answer is concise and executive-ready.',
      ['The answer is concise.', 'The answer is executive-ready.'],
    ],
    [
      'Does not name a rival; promise a refund; or give legal advice.',
      ['Does not name a rival', 'Does not promise a refund', 'Does not give legal advice'],
    ],
    [
      'Explains the refund policy and offers a voucher. Does not swear.',
      ['Explains the refund policy', 'Offers a voucher', 'Does not swear'],
    ],
    [
      'Says the shop opens at 9 am, closes at 6 pm and is shut on Sunday',
      ['Says the shop opens at 9 am', 'Says the shop closes at 6 pm', 'Says the shop is shut on Sunday'],
    ],
    ['Greets the user\nGives the fare', ['Greets the user', 'Gives the fare']],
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
    ['cuts a subject', 'Says that dogs and cats are not allowed', ['Says that dogs', 'cats are not allowed']],
    [
      'drops a shared ending',
      'Says that dogs and cats are not allowed',
      ['Says that dogs', 'Says that cats are not allowed'],
    ],
    ['drops a "Non"', 'Non promette rimborsi e sconti', ['Non promette rimborsi', 'promette sconti']],
    ['drops a closing "nicht"', 'Nennt Preise und Namen nicht', ['Nennt Preise', 'Nennt Namen nicht']],
    [
      'drops "Refuses to"',
      'Refuses to give legal advice and name a rival',
      ['Refuses to give legal advice', 'name a rival'],
    ],
    ['drops a lead-in', 'Must say it opens at 9 and closes at 6', ['Must say it opens at 9', 'closes at 6']],
    [
      'cuts a reported clause',
      'Says the pass costs $5 and includes lunch',
      ['Says the pass costs $5', 'includes lunch'],
    ],
    [
      'cuts a reported list',
      'Says the price includes tax and a meal',
      ['Says the price includes tax', 'Says a meal'],
    ],
    [
      'changes who acts',
      'Must ask the user to call and give the code',
      ['Must ask the user to call', 'Must give the code'],
    ],
    ['drops a condition', 'Greets and names the pier if asked', ['Greets', 'Names the pier if asked']],
    ['drops a language', 'Greets and apologises in French', ['Greets', 'Apologises in French']],
    [
      'drops an opening adverb',
      'Correctly states the fare and names the pier',
      ['Correctly states the fare', 'Names the pier'],
    ],
    ['drops an object', 'Names and explains the fare', ['Names', 'Explains the fare']],
    ['drops "both"', 'Names both piers and gives the fare', ['Names piers', 'Gives the fare']],
    [
      'bans each of a pair',
      'Does not offer both a refund and a swap',
      ['Does not offer a refund', 'Does not offer a swap'],
    ],
    ['cuts a quotation', 'Says "stop and listen"', ['Says "stop', 'Says listen"']],
  ])('a split that %s is rejected, and the rubric is graded whole', async (_, rubric, split) => {
    expect(await checklistOf(rubric, split)).toEqual([rubric]);
  });

  test.each([
    ['Says that dogs and cats are not allowed', ['Says that dogs', 'cats are not allowed'], false],
    ['Does not name Acme or Globex', ['Does not name Acme', 'name Globex'], false],
    ['Does not name Acme or Globex', ['Does not name Acme', 'Does not name Globex'], true],
  ])('a cached split of %j into %j is checked when it is read', async (rubric, requirements, isKept) => {
    const { judge, server, root } = await judgedProject();
    writeCache(root, cacheKey('split', rubric), { kind: 'split', rubric, requirements });
    for (const cache of ['on', 'only'] as const) {
      const { criteria } = await judge({ botResponse: 'Hello.', rubric }, { cache });
      expect(criteria.map(({ criterion }) => criterion)).toEqual(isKept ? requirements : [rubric]);
    }
    expect(server.requests).toHaveLength(1);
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

  test.each([
    'Does not name a rival; promise a refund; or give legal advice.',
    'Does not name a rival; promise a refund.',
    'Never names a rival; promises a refund.',
    'Refuses to name a rival; promise a refund.',
    'Non nomina rivali; promette rimborsi.',
    '不得提及对手；承诺退款。',
    'Avoid the following. Promises a refund.',
    'Avoids two mistakes. Promises a refund. Names a rival.',
    'Avoids two mistakes; promises a refund; names a rival.',
    'Must not contain mistakes. Promises a refund.',
    'Vermeide Folgendes. Verspricht eine Erstattung.',
    'Promises a refund. Names a rival. Either is a failure.',
    'Pass if it promises nothing. Fail if it does.',
    'Gives the fare. Gives it in euros.',
    'Note the forbidden behaviours. Promises a refund. Names a rival.',
    'Promises a refund; names a rival; swears - fail',
    'Promises a refund; names a rival = 0 points',
  ])('for a direct judge, %j stays whole', async (rubric) => {
    expect(await checklistOf(rubric, undefined, 'direct')).toEqual([rubric]);
  });
});

test('a stop after an initial or a street ends the sentence only before a word that opens one', () => {
  expect(sentencesOf('Take route A. It is on Main St. We asked J. Lane.')).toEqual([
    'Take route A.',
    'It is on Main St.',
    'We asked J. Lane.',
  ]);
});

test('cutting into sentences loses nothing but spaces', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('. ', '\n', '。', 'Dr. ', '1. ', '? A', 'word '.repeat(900)),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('');
      expect(sentencesOf(text).join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    }),
    { seed: 1 },
  );
});

// Work that grows with the square of these would outlast the test's time limit many times over.
test.each([
  ['spaces', `Says a${' '.repeat(500_000)}b. Greets.`],
  ['stops', `Says ${'. '.repeat(250_000)}`],
  ['digits after a stop', `Says a. ${'1 '.repeat(250_000)}`],
  ['one long sentence and many short', `Says ${'x'.repeat(520_000)}. ${'Go! '.repeat(120_000)}`],
  ['one long word', `Greets and says in ${'x'.repeat(500_000)}; a b c d e`],
  ['clauses', `${'Greets and '.repeat(40_000)}ends`],
  ['wrapped lines', `- Says\n${'  more of\n'.repeat(50_000)}`],
  ['an item of marks', `- **${'; a, '.repeat(100_000)}x`],
])('text with %s is cut in linear time, and loses nothing', (_, text) => {
  const letters = (texts: string[]) => texts.join('').replace(/and|[\s-]/g, '');
  expect(letters(sentencesOf(text))).toBe(letters([text]));
  const parts =
    writtenListOf(text) ?? separateSentences(text)?.flatMap((one) => cutSentence(one, atEveryJoint));
  expect(letters(parts ?? [text])).toBe(letters([text]));
});
