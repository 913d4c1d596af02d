import * as z from 'zod';
import { invalidInput } from '../../records/errors.js';
import { exchangeOf } from '../../records/exchange.js';
import { imageFields, listOf, type RecordedInput, tierSchema } from '../../records/input.js';
import { describeIssues } from '../../records/issues.js';
import { assertWithinLimit } from '../../records/limits.js';
import { assertReplyIsReadable, readExchangeFields } from './exchange-fields.js';
import { imageUriOf } from './image.js';

const isBlank = (text: string): boolean => !/\S/.test(text);
const filled = z.string().refine((text) => !isBlank(text), 'is blank');
const imageSchema = z.custom<Uint8Array | string>(
  (value) => typeof value === 'string' || ArrayBuffer.isView(value),
  'expected a Buffer, a data URI or a path (await a screenshot first)',
);

const givenInputSchema = z.strictObject({
  userMessage: z.unknown().optional(),
  botResponse: z.unknown().optional(),
  conversation: z.array(z.unknown()).optional(),
  rubric: z
    .union([filled, z.array(filled).min(1, 'is empty')], 'expected text or a list of texts')
    .optional(),
  referenceAnswer: filled.optional(),
  context: z.union([z.string(), z.array(z.string())], 'expected text or a list of texts').optional(),
  image: imageSchema.optional(),
  referenceImage: imageSchema.optional(),
  model: filled.optional(),
  tier: tierSchema.optional(),
  samples: z.int().min(1).optional(),
  jury: z.array(filled).min(1, 'is empty').optional(),
  minScore: z.unknown().optional(),
  strict: z.boolean().optional(),
});

/** Checks what a user passed, before any call is paid for. Image paths are relative to `folder`. */
export function checkInput(given: unknown, folder: string): RecordedInput {
  const unreadable = (given as RecordedInput | null | undefined)?.unreadable;
  if (unreadable) throw invalidInput(unreadable);
  const input = checkCaseInput(given, folder, readExchangeFields);
  assertReplyIsReadable(input);
  return input;
}

/** `checkInput` for a dataset, which must still open when a bot's words make one case an error to judge. */
export function checkCaseInput(
  given: unknown,
  folder: string,
  readMessages: typeof readExchangeFields,
): RecordedInput {
  if (typeof (given as { then?: unknown } | null)?.then === 'function')
    throw invalidInput('The input is a Promise; await it.');
  const parsed = givenInputSchema.safeParse(given);
  if (!parsed.success) {
    const misspelt = parsed.error.issues.some(
      (issue) => issue.code === 'unrecognized_keys' && issue.path.length === 0,
    );
    const known = misspelt ? ` The fields are: ${Object.keys(givenInputSchema.shape).join(', ')}.` : '';
    throw invalidInput(`Invalid judge input. ${describeIssues(parsed.error)}.${known}`);
  }
  const { userMessage, botResponse, conversation, minScore, image, referenceImage, ...asGiven } = parsed.data;
  // Beside a conversation, an older turn would be judged in its place.
  if ('botResponse' in (given as object) && (botResponse === undefined || botResponse === null))
    throw invalidInput(
      `botResponse is missing: it is ${String(botResponse)}. Give it a value, or leave the field out.`,
    );
  const input: RecordedInput = {
    ...readMessages({ userMessage, botResponse, conversation }),
    ...asGiven,
  };
  if (minScore !== undefined) input.minScore = checkMinScore(minScore);
  assertNoneUndefined(given, ['rubric', 'referenceAnswer', 'context', ...imageFields]);
  assertWithinLimits(input);
  for (const field of imageFields) {
    const source = parsed.data[field];
    if (source !== undefined) input[field] = imageUriOf(source, field, folder);
  }
  assertJudgeable(input);
  return input;
}

/** Refuses a field that is named but turns out undefined, which would silently drop its whole check. */
export function assertNoneUndefined(given: unknown, fields: readonly string[]): void {
  const [field] =
    Object.entries(given ?? {}).find(([key, value]) => value === undefined && fields.includes(key)) ?? [];
  if (field) throw invalidInput(`${field} is undefined. Give it a value, or leave the field out.`);
}

/** Checks a threshold on the 0 to 100 scale. */
export function checkMinScore(minScore: unknown): number {
  if (typeof minScore !== 'number' || !(minScore >= 0 && minScore <= 100)) {
    throw invalidInput(
      `minScore must be a number from 0 to 100, not ${typeof minScore === 'string' ? `"${minScore}"` : String(minScore)}.`,
    );
  }
  if (minScore > 0 && minScore <= 1) {
    throw invalidInput(
      `minScore is on a scale of 0 to 100 here, so ${minScore} would pass almost anything. Did you mean ${Math.round(minScore * 100)}? Only agent checks use 0 to 1.`,
    );
  }
  return minScore;
}

function assertWithinLimits(input: RecordedInput): void {
  const texts = [
    input.userMessage,
    input.botResponse,
    input.referenceAnswer,
    ...listOf(input.rubric),
    ...listOf(input.context),
    ...(input.conversation ?? []).flatMap((turn) => [turn.content, JSON.stringify(turn.toolCalls)]),
  ];
  assertWithinLimit(
    'material',
    texts.reduce((total, text) => total + (text?.length ?? 0), 0),
  );
  assertWithinLimit('requirements', listOf(input.rubric).length);
  assertWithinLimit('votes', (input.samples ?? 1) * (input.jury?.length ?? 1));
}

function assertJudgeable(input: RecordedInput): void {
  const { rubric, referenceAnswer, context, image, referenceImage, jury } = input;
  if (referenceImage && !image) throw invalidInput('referenceImage needs an image to compare it with.');
  if (!exchangeOf(input).response && (!image || context !== undefined || referenceAnswer)) {
    throw invalidInput(
      input.conversation
        ? 'conversation has no assistant turn to judge.'
        : 'botResponse is missing or undefined, so there is nothing to judge. Pass botResponse, conversation or image.',
    );
  }
  if (context !== undefined && listOf(context).every(isBlank)) {
    throw invalidInput(
      'context is blank, so nothing could be grounded in it. Pass the sources that were retrieved.',
    );
  }
  if (!rubric && !referenceAnswer && context === undefined && !referenceImage) {
    throw invalidInput(
      'There is nothing to judge against. Pass rubric, referenceAnswer, context or referenceImage.',
    );
  }
  if (jury && input.model) throw invalidInput('Pass model or jury, not both.');
  if (jury && new Set(jury).size < jury.length) {
    throw invalidInput('jury names a model twice. Use samples for more votes from one model.');
  }
}
