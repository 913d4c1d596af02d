import * as z from 'zod';
import { assertNoneUndefined } from '../engine/input/check-input.js';
import { invalidInput } from '../records/errors.js';
import { describeIssues } from '../records/issues.js';
import { contextSchema } from './context.js';

export const filled = z.string().regex(/\S/, 'is blank');

export const callback = z.custom<(...args: never[]) => unknown>(
  (value) => typeof value === 'function',
  'expected a function',
);

/** The options that every judge check takes. */
export const panelShape = {
  context: contextSchema,
  samples: z.int().min(1).optional(),
  jury: z.array(z.unknown()).min(1, 'is empty').optional(),
};

/** Without one of these, a check would fall back to asking less. */
const narrowing = ['rubric', 'criteria', 'missing', 'input', 'status', 'times'];

/** Checks what the user gave to `receiver`, such as `t.judge.safety`. */
export function parseGiven<Value>(schema: z.ZodType<Value>, given: unknown, receiver: string): Value {
  const parsed = schema.safeParse(given);
  if (!parsed.success) throw invalidInput(`${receiver}: ${describeIssues(parsed.error)}.`);
  if (typeof given === 'object') assertNoneUndefined(given, narrowing);
  return parsed.data;
}
