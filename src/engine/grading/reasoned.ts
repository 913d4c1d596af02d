import * as z from 'zod';
import type { Check } from '../../records/cache-entry.js';
import { type Evidence, overruled, type ReasonedAnswer } from '../evidence.js';
import type { Caller, Grader, Task } from './grader.js';
import { askForJson } from './json-reply.js';
import { choicesFor, isStatement, type Item, reasonedPrompt } from './reasoned-prompt.js';

/** Keeps a reply well inside every provider's output limit. */
const checksPerCall = 20;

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

function readAnswers(value: unknown, items: Item[]): Map<Item, ReasonedAnswer> {
  const reply = replySchema.parse(value);
  if (Object.keys(reply).length > items.length) throw new Error('it answers an item that was not asked');
  return new Map(
    items.map((item) => {
      const { id, check } = item;
      const given = reply[id];
      if (!given) throw new Error(`it does not answer ${id}`);
      // Some models return an enum's value in another case.
      const choice = given.answer.trim().toLowerCase();
      if (!choicesFor(check).includes(choice))
        throw new Error(`${id} must be one of ${choicesFor(check).join(', ')}`);
      const answer: ReasonedAnswer = {
        met: choice !== 'no' && choice !== 'unsupported',
        why: given.why,
        quote: given.quote,
        ...(choice === 'no_claim' && { noClaim: true }),
      };
      if (lacksReason(answer)) throw new Error(`it gives no reason for ${id}`);
      return [item, answer];
    }),
  );
}

/** A yes on a quote that is not there is asked again, and then stands only on a quote that is. */
async function gradeBatch(
  task: Task,
  items: Item[],
  caller: Caller,
  evidence: Evidence,
): Promise<ReasonedAnswer[]> {
  const ask = (asked: Item[], again: boolean): Promise<Map<Item, ReasonedAnswer>> =>
    askForJson(caller, reasonedPrompt(task, asked, again), (value) => readAnswers(value, asked));
  const answers = await ask(items, false);
  const doubted = [...answers].filter(([{ check }, answer]) => evidence.isUnfounded(check, answer));
  if (doubted.length === 0) return [...answers.values()];

  const seconds = await ask(
    doubted.map(([item]) => item),
    true,
  );
  for (const [item, first] of doubted) {
    const second = seconds.get(item) as ReasonedAnswer;
    const stands = !second.met || (!second.noClaim && evidence.isFound(item.check, second.quote));
    answers.set(item, stands ? second : overruled(item.check, first));
  }
  return [...answers.values()];
}

/** Asks for the evidence and then the answer of each check, as JSON. */
export const reasonedGrader: Grader = {
  prompts: (task) => batchesOf(task.checklist).map((items) => reasonedPrompt(task, items)),
  async grade(task, caller, evidence) {
    const batches = batchesOf(task.checklist);
    return (await Promise.all(batches.map((items) => gradeBatch(task, items, caller, evidence)))).flat();
  },
  accepts: (check, answer, evidence) =>
    'met' in answer && !lacksReason(answer) && !evidence.isUnfounded(check, answer),
};
