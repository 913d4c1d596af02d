import { inspect } from 'node:util';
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
  if (typeof given !== 'object') return parsed.data;
  assertNoneUndefined(given, narrowing);
  const { input, reference } = (given ?? {}) as { input?: unknown; reference?: unknown };
  if (input !== undefined && typeof input !== 'function') assertPlainData('input', input);
  if (reference !== undefined) assertPlainData('reference', reference);
  return parsed.data;
}

/** It is used as JSON, so a check would ask less without what JSON drops, and a pattern would match nothing. */
function assertPlainData(name: string, data: unknown): void {
  JSON.stringify(data, function (this: Record<string, unknown>, key, value: unknown) {
    const given = this[key];
    const field = key === '' ? name : `"${key}" in ${name}`;
    if (given === undefined) throw invalidInput(`${field} is undefined. Give it a value, or leave it out.`);
    const isData =
      typeof value === 'object' && value !== null
        ? /Object|Array/.test(Object.prototype.toString.call(value)) && !('asymmetricMatch' in value)
        : given === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
    if (isData) return value;
    throw invalidInput(
      `${name} takes plain data, and ${field} is ${inspect(given, { depth: 0 })}.${name === 'input' ? ' For a pattern, pass a function of the whole input.' : ''}`,
    );
  });
}
