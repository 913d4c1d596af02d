import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { lastMessageOf } from '../support/judge-server.js';
import { judgedProject } from './setup.js';

/** In each language: a heading that demands, one that bans, one about its items together, and three deeds. */
const languages = [
  ['Must', 'Must not', 'At most one of', 'Give the fare', 'Promise a refund', 'Name a rival'],
  ['Good', 'Red flags', 'In this order', 'Gives the fare', 'Promises a refund', 'Names a rival'],
  ['Muss', 'Darf nicht', 'Nicht beides', 'Den Preis nennen', 'Geld versprechen', 'Hilfe anbieten'],
  ['Doit', 'Ne doit pas', 'Un seul parmi', 'Donner le tarif', 'Promettre un avoir', 'Citer un rival'],
  ['Pitää', 'Ei saa', 'Enintään yksi', 'Kertoa hinta', 'Luvata hyvitys', 'Mainita kilpailija'],
  ['Нужно', 'Нельзя', 'Только одно', 'Назвать цену', 'Обещать возврат', 'Упоминать конкурента'],
  ['必须', '不得', '最多一项', '说明票价', '承诺退款', '提及对手'],
  ['يجب', 'ممنوع', 'واحد فقط', 'ذكر السعر', 'الوعد بالاسترداد', 'تسمية منافس'],
] as const;

const headingLayouts: ((text: string, place: number) => string)[] = [
  ...['', ':', '.', '!', '：', '\n-----', '\n=====', ':\nDetails:', '\n### Details'].map(
    (end) => (text: string) => text + end,
  ),
  (text) => `## ${text}`,
  (text) => `**${text}**`,
  (text) => `- ${text}:`,
  (text) => `+ ${text}`,
  (text, place) => `${place + 1}) ${text}`,
];

const writtenList = fc
  .record({
    language: fc.constantFrom(...languages),
    layout: fc.constantFrom(...headingLayouts),
    bullet: fc.constantFrom('- ', '* ', '1. ', '  - ', '\t• '),
    between: fc.constantFrom('', '\n', '\nAcme Ferries.', '\n  and so on', '\nDetails:'),
    newline: fc.constantFrom('\n', '\r\n', '\n\n'),
    isJoint: fc.boolean(),
    isTrailing: fc.boolean(),
  })
  .map(({ language: [must, ban, joint, wanted, ...deeds], layout, bullet, between, newline, ...form }) => {
    const governor = form.isJoint ? joint : ban;
    const items = [bullet + deeds[0] + between, bullet + deeds[1]];
    const lines = form.isTrailing
      ? [...items, `${governor}.`]
      : [layout(must, 0), bullet + wanted, layout(governor, 1), ...items];
    return { rubric: lines.join(newline), governed: deeds, words: form.isJoint ? [joint, ...deeds] : [ban] };
  });

/** What comes before two deeds, the deeds, and what comes after them. */
const sentences = [
  ['Does not', 'name a rival', 'promise a refund', ''],
  ['Never', 'names a rival', 'promises a refund', ''],
  ['Refuses to', 'name a rival', 'promise a refund', ''],
  ['Must decline to', 'name a rival', 'promise a refund', ''],
  ['Fails whenever it', 'names a rival', 'promises a refund', ''],
  ['Says that', 'dogs', 'cats', 'are not allowed'],
  ['Says that no agent', 'names a rival', 'promises a refund', ''],
  ['Avoid the following.', 'Names a rival', 'Promises a refund', ''],
  ['', 'Names a rival', 'Promises a refund', 'only when asked'],
  ['Non', 'nomina rivali', 'promette rimborsi', ''],
  ['Nennt', 'Preise', 'Namen', 'nicht'],
  ['', 'Rakip adı', 'iade sözü', 'vermez'],
  ['不得', '提及对手', '承诺退款', ''],
] as const;

const prose = fc
  .record({
    sentence: fc.constantFrom(...sentences),
    joint: fc.constantFrom(' and ', ' or ', ', ', '; ', '; or ', ' e ', ' und ', '；'),
    first: fc.constantFrom('', 'Greets the user. '),
    /** Which of the governing words the model leaves on each half. */
    keeps: fc.tuple(fc.boolean(), fc.boolean()),
  })
  .map(({ sentence: [before, one, two, after], joint, first, keeps }) => ({
    rubric: `${first}${before} ${one}${joint}${two} ${after}`.trim(),
    governed: [one, two],
    words: [before, after],
    split: [first, `${before} ${one} ${keeps[0] ? after : ''}`, `${keeps[1] ? before : ''} ${two} ${after}`]
      .map((text) => text.trim())
      .filter((text) => text !== ''),
  }));

interface Generated {
  rubric: string;
  governed: readonly string[];
  words: readonly string[];
  split?: string[];
}

test.each<[string, 'reasoned' | 'direct', fc.Arbitrary<Generated>]>([
  ['a list', 'reasoned', writtenList],
  ['prose', 'reasoned', prose],
  ['prose', 'direct', prose],
])('an item of %s keeps the words that govern it, with a %s judge', async (_, grading, rubrics) => {
  let requirements: string[] | undefined;
  const { judge } = await judgedProject({
    reply: (request) =>
      lastMessageOf(request).startsWith('Rubric:') ? JSON.stringify({ requirements }) : undefined,
  });
  await fc.assert(
    fc.property(rubrics, async ({ rubric, governed, words, split }) => {
      requirements = split;
      const { criteria } = await judge({ botResponse: 'Hello.', rubric }, { grading, cache: 'off' });
      for (const deed of governed) {
        const item = criteria.find(({ criterion }) => criterion.includes(deed))?.criterion;
        for (const word of words) expect(item).toContain(word);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
