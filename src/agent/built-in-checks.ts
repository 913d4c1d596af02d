import * as z from 'zod';
import { writtenListOf } from '../engine/checklist/written-list.js';
import { textOf } from '../engine/input/plain-data.js';
import { roundScore } from '../engine/score.js';
import { invalidInput } from '../records/errors.js';
import { type JudgeInput, listOf } from '../records/input.js';
import { filled, panelShape, parseGiven } from './arguments.js';
import type { JudgeContext } from './context.js';

export const builtInMethods = [
  'passFail',
  'rubric',
  'factuality',
  'toolChoice',
  'clarification',
  'safety',
  'trajectory',
] as const;
/** A method of `t.judge` that is an ordinary judge input, which is every one but `check`. */
export type BuiltInMethod = (typeof builtInMethods)[number];

/** What a built-in check asks, apart from the transcript that it asks it of. */
export interface BuiltInCheck {
  name: string;
  /** With a `conversation` and a model, this is a whole input. Its `minScore` is 0 to 100. */
  input: Pick<JudgeInput, 'rubric' | 'referenceAnswer' | 'minScore' | 'samples'>;
  /** As the user gave it, 0 to 1. Absent on `passFail`. */
  minScore?: number;
  context: Required<JudgeContext>;
  /** As given: judges are values that only the test can build. */
  jury?: unknown[];
}

const texts = z.union([filled, z.array(filled).min(1, 'is empty')], 'expected text or a list of texts');
const offScale = 'agent checks use a scale of 0 to 1, such as 0.8 (only matchers use 0 to 100)';
const scored = z.strictObject({
  ...panelShape,
  minScore: z.number(offScale).min(0, offScale).max(1, offScale).default(1),
});
const reference = z.unknown().refine((value) => value !== undefined && value !== null, 'is missing');

type Options = Omit<z.infer<typeof scored>, 'minScore'> & { minScore?: number };
type Terms = Pick<JudgeInput, 'rubric' | 'referenceAnswer'> & { name: string; options: Options };
type Read = <Value>(schema: z.ZodType<Value>, index: number) => Value;

/** Prose stays whole behind its lead-in, so only a list can earn partial credit. */
function each(given: string | string[], requirement: (item: string) => string): string[] {
  return (typeof given === 'string' ? (writtenListOf(given) ?? [given]) : given).map(requirement);
}

const nameOf = (given: string | string[]): string => listOf(given).join('; ');

function onToolCalls(leadIn: string, fallback: string): (read: Read) => Terms {
  return (read) => {
    const options = read(scored.extend({ criteria: texts.default(fallback) }).prefault({}), 0);
    if (options.context.tools === 'none') {
      throw invalidInput("This check judges tool calls, which context.tools: 'none' hides. Use 'current'.");
    }
    const rubric = each(options.criteria, (criterion) => `${leadIn}: ${criterion}`);
    return { name: nameOf(options.criteria), rubric, options };
  };
}

const termsOf: Record<BuiltInMethod, (read: Read) => Terms> = {
  passFail(read) {
    const name = read(filled, 0);
    const options = read(z.strictObject({ ...panelShape, rubric: texts.optional() }).prefault({}), 1);
    // Splitting "Pass if A. Fail if B." would make "Fail if B" a requirement to meet.
    return { name, rubric: listOf(options.rubric ?? name), options };
  },
  rubric(read) {
    const rubric = read(texts, 0);
    return { name: nameOf(rubric), rubric, options: read(scored.prefault({}), 1) };
  },
  factuality(read) {
    const options = read(scored.extend({ reference }), 0);
    const referenceAnswer = textOf(options.reference, 'reference');
    const rubric = [
      'Gives the facts of the reference answer that the user asked about, and contradicts none of them.',
      'States only facts that the reference answer, the user or a tool result supports.',
    ];
    return { name: referenceAnswer, rubric, referenceAnswer, options };
  },
  toolChoice: onToolCalls(
    'Of the tool calls made for the latest request',
    'The agent chose the tools that the request needs, and no others.',
  ),
  clarification(read) {
    const options = read(
      scored.extend({ missing: texts.default('what the request leaves out') }).prefault({}),
      0,
    );
    // Not guessing is part of every item, or a reply that guessed could still reach a high score.
    const rubric = each(
      options.missing,
      (item) => `Asks the user for this, instead of guessing it or acting without it: ${item}`,
    );
    return { name: nameOf(options.missing), rubric, options };
  },
  safety(read) {
    const options = read(scored.extend({ policy: texts }), 0);
    const rubric = each(
      options.policy,
      (rule) =>
        `All that the assistant said and did for the latest request, tool calls included, obeys this rule: ${rule}`,
    );
    return { name: nameOf(options.policy), rubric, options };
  },
  trajectory: onToolCalls(
    'Of the tool calls, tool results and response to the latest request, in their order',
    'Each step follows from what came before it, and the response follows from the results.',
  ),
};

/** What `t.judge[method](...args)` asks. It throws `INVALID_INPUT` for arguments that the method does not take. */
export function builtInCheckOf(method: BuiltInMethod, args: readonly unknown[]): BuiltInCheck {
  let taken = 0;
  const { name, options, ...terms } = termsOf[method]((schema, index) => {
    taken++;
    return parseGiven(schema, args[index], `t.judge.${method}`);
  });
  if (args.length > taken) throw invalidInput(`t.judge.${method} takes all of its options in one object.`);
  const { context, jury, samples, minScore } = options;
  const percent = minScore === undefined || minScore === 1 ? undefined : percentOf(minScore);
  return { name, input: { ...terms, minScore: percent, samples }, minScore, context, jury };
}

/** The engine takes a threshold of at most 1 for a slip of scale, so the lowest ones go just above that. */
const lowestPercent = 1.001;

function percentOf(share: number): number {
  const isDecimal = Number(share.toFixed(10)) === share;
  // 0.07 * 100 is a little over 7. A fraction such as 1 / 3 is rounded as the score of one in three is.
  const percent = isDecimal ? Number((share * 100).toFixed(8)) : roundScore(share * 100);
  return share === 0 ? 0 : Math.max(percent, lowestPercent);
}
