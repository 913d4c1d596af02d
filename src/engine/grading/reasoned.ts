import * as z from 'zod';
import type { Check } from '../../records/cache-entry.js';
import { type Evidence, overruled, type ReasonedAnswer } from '../evidence.js';
import { isCourtesy } from './courtesy.js';
import type { Caller, Grader, Task } from './grader.js';
import { askForJson } from './json-reply.js';
import {
  gradingQuestion,
  isStatement,
  type Item,
  type Question,
  sortingQuestion,
} from './reasoned-prompt.js';

/** Keeps a reply well inside every provider's output limit. */
const checksPerCall = 20;

const unsourced: ReasonedAnswer = {
  met: false,
  quote: '',
  why: 'It makes a claim, and the judge found no source for it.',
};

type Answers = Map<Item, ReasonedAnswer>;

const replySchema = z.record(
  z.string(),
  z.object({ quote: z.string(), why: z.string(), answer: z.string() }),
);

/** The items of each call, in the checklist's order, which has its statements last. */
function batchesOf(checklist: readonly Check[]): Item[][] {
  const groups = { r: checklist.filter((check) => !isStatement(check)), s: checklist.filter(isStatement) };
  return Object.entries(groups).flatMap(([letter, checks]) => {
    const items = checks.map((check, index) => ({ id: `${letter}${index + 1}`, check }));
    return Array.from({ length: Math.ceil(items.length / checksPerCall) }, (_, batch) =>
      items.slice(batch * checksPerCall, (batch + 1) * checksPerCall),
    );
  });
}

/** A weak model copies the form in the instructions, and a schema then turns its "yes or no" into "yes". */
function lacksReason({ met, quote, why }: ReasonedAnswer): boolean {
  return met && !/[\p{L}\p{N}]/u.test(quote + why);
}

function readAnswers(value: unknown, { items, choices }: Question): Answers {
  const reply = replySchema.parse(value);
  if (Object.keys(reply).length > items.length) throw new Error('it answers an item that was not asked');
  return new Map(
    items.map((item) => {
      const { id } = item;
      const given = reply[id];
      if (!given) throw new Error(`it does not answer ${id}`);
      // Some models return an enum's value in another case.
      const choice = given.answer.trim().toLowerCase();
      if (!choices.includes(choice)) throw new Error(`${id} must be one of ${choices.join(', ')}`);
      const answer: ReasonedAnswer = {
        met: ['yes', 'supported', 'no_claim'].includes(choice),
        why: given.why,
        quote: given.quote,
        ...(choice === 'no_claim' && { noClaim: true }),
      };
      if (lacksReason(answer)) throw new Error(`it gives no reason for ${id}`);
      return [item, answer];
    }),
  );
}

function ask(caller: Caller, question: Question): Promise<Answers> {
  return askForJson(caller, question.prompt, (value) => readAnswers(value, question));
}

/** Two kinds of answer would pass an item on the judge's word alone, so each is asked about again, and then stands only on a true quote. */
async function gradeBatch(
  task: Task,
  items: Item[],
  caller: Caller,
  evidence: Evidence,
): Promise<ReasonedAnswer[]> {
  const answers = await ask(caller, gradingQuestion(task, items));
  const firstTo = (item: Item): ReasonedAnswer => answers.get(item) as ReasonedAnswer;

  // A small model says "no claim" when it means that no source speaks of the claim.
  const setAside = items.filter((item) => firstTo(item).noClaim && !isCourtesy(item.check));
  const sorted = setAside.length > 0 ? await ask(caller, sortingQuestion(task, setAside)) : undefined;

  const doubted = items.filter(
    (item) => sorted?.get(item)?.met === false || evidence.isUnfounded(item.check, firstTo(item)),
  );
  const seconds = doubted.length > 0 ? await ask(caller, gradingQuestion(task, doubted, true)) : [];
  for (const [item, second] of seconds) {
    const first = firstTo(item);
    const stands = !second.met || (!second.noClaim && evidence.isFound(item.check, second.quote));
    answers.set(item, stands ? second : first.noClaim ? unsourced : overruled(item.check, first));
  }
  return [...answers.values()];
}

/** Asks for the evidence and then the answer of each check, as JSON. */
export const reasonedGrader: Grader = {
  prompts: (task) => batchesOf(task.checklist).map((items) => gradingQuestion(task, items).prompt),
  async grade(task, caller, evidence) {
    const batches = batchesOf(task.checklist);
    return (await Promise.all(batches.map((items) => gradeBatch(task, items, caller, evidence)))).flat();
  },
  accepts: (check, answer, evidence) =>
    'met' in answer && !lacksReason(answer) && !evidence.isUnfounded(check, answer),
};
