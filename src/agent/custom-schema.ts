import * as z from 'zod';
import { invalidInput, messageOf } from '../records/errors.js';
import type { JsonSchema } from '../records/provider.js';

/** A zod schema, or any other Standard Schema that the AI SDK can turn into JSON Schema. */
export interface ResultSchema<Result = unknown> {
  readonly '~standard': {
    readonly types?: { readonly output: Result } | undefined;
    validate(value: unknown): unknown;
  };
}

type Validation<Result> =
  { value: Result; issues?: undefined } | { issues: { message: string; path?: unknown[] }[] };

export const resultSchema = z.custom<ResultSchema>(
  (value) => typeof (value as Partial<ResultSchema> | null)?.['~standard']?.validate === 'function',
  'expected a zod schema',
);

/** The schema of the reply as the judge writes it, before any transform. */
export async function jsonSchemaOf(schema: ResultSchema): Promise<JsonSchema> {
  try {
    if (!('_zod' in schema)) {
      const { asSchema } = await import('ai');
      return (await asSchema(schema as Parameters<typeof asSchema>[0]).jsonSchema) as JsonSchema;
    }
    const { $schema, ...json } = z.toJSONSchema(schema as z.ZodType, {
      io: 'input',
      target: 'draft-7',
      // Strict structured outputs refuse an open object.
      override: ({ jsonSchema }) =>
        void (jsonSchema.type === 'object' && (jsonSchema.additionalProperties ??= false)),
    });
    return json;
  } catch (error) {
    throw invalidInput(
      `schema cannot be written as JSON Schema (${messageOf(error)}). Use zod 4 with JSON types, or install ai for zod 3.`,
    );
  }
}

/** Throws if the reply does not fit. */
export async function parseResult<Result>(schema: ResultSchema<Result>, reply: unknown): Promise<Result> {
  const validation = (await schema['~standard'].validate(reply)) as Validation<Result>;
  if (!validation.issues) return validation.value;
  throw new Error(
    validation.issues.map(({ path = [], message }) => `${path.map(String).join('.')}: ${message}`).join('; '),
  );
}
