import * as z from 'zod';
import { isPlainSchema } from '../providers/plain-schema.js';
import { invalidInput, messageOf } from '../records/errors.js';
import type { JsonSchema } from '../records/provider.js';

/** A zod schema, or any other Standard Schema that can write itself as JSON Schema. */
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
    const closed = await withClosedObjects(schema);
    // Closing lets a plain schema constrain the reply. It would make an intersection impossible to meet.
    return isPlainSchema(closed) ? closed : (asWritten(schema) ?? closed);
  } catch (error) {
    throw invalidInput(
      `schema cannot be written as JSON Schema (${messageOf(error)}). Use zod 4 with JSON types, or install ai for zod 3.`,
    );
  }
}

async function withClosedObjects(schema: ResultSchema): Promise<JsonSchema> {
  if (!('_zod' in schema)) {
    const written = asWritten(schema);
    if (written)
      return JSON.parse(JSON.stringify(written), (_, value: unknown) => closing(value)) as JsonSchema;
    const { asSchema } = await import('ai');
    return (await asSchema(schema as Parameters<typeof asSchema>[0]).jsonSchema) as JsonSchema;
  }
  const { $schema, ...json } = z.toJSONSchema(schema as z.ZodType, {
    io: 'input',
    target: 'draft-7',
    override: ({ jsonSchema }) => void closing(jsonSchema),
  });
  return json;
}

/** Strict structured outputs refuse an open object. One that names no property, or says what others may be, stays open. */
function closing(node: unknown): unknown {
  const schema = node as JsonSchema | null;
  if (schema?.type === 'object' && schema.properties) schema.additionalProperties ??= false;
  return node;
}

/** zod 3 does not write its own JSON Schema. */
function asWritten(schema: ResultSchema): JsonSchema | undefined {
  const { jsonSchema } = schema['~standard'] as { jsonSchema?: { input(options: object): JsonSchema } };
  return jsonSchema?.input({ target: 'draft-07' });
}

/** Throws if the reply does not fit. */
export async function parseResult<Result>(schema: ResultSchema<Result>, reply: unknown): Promise<Result> {
  const validation = (await schema['~standard'].validate(reply)) as Validation<Result>;
  if (!validation.issues) return validation.value;
  throw new Error(
    validation.issues.map(({ path = [], message }) => `${path.map(String).join('.')}: ${message}`).join('; '),
  );
}
