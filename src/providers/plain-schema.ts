import type { JsonSchema } from '../records/provider.js';

/** Notes, and bounds that a backend may leave to our own validation without ruling out any right answer. */
const harmlessKeywords = new Set([
  ...['$schema', 'title', 'description', 'default', 'examples', 'readOnly', 'deprecated'],
  ...['type', 'format', 'required', 'additionalProperties'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
]);
/** llama.cpp refuses, or crashes on, a grammar that repeats a rule much more often. */
const mostRepeats = 1000;

/**
 * Whether a reply can be constrained to a schema on every backend without losing an answer that it allows.
 * Backends close a record to `{}`, narrow an unknown value to one type, and misread tuples, patterns and
 * references. So only closed objects, lists, unions and simple values qualify. Any other schema is left to
 * the prompt, which holds it whole, and to validation.
 */
export function isPlainSchema(schema: unknown): schema is JsonSchema {
  if (!isObject(schema)) return false;
  const types = [schema.type].flat();
  return (
    ['type', 'enum', 'const', 'anyOf', 'oneOf'].some((keyword) => keyword in schema) &&
    (!types.includes('object') || (isObject(schema.properties) && schema.additionalProperties === false)) &&
    (!types.includes('array') || isObject(schema.items)) &&
    Object.entries(schema).every(([keyword, value]) => isPlainKeyword(keyword, value)) &&
    subschemas(schema).every(isPlainSchema)
  );
}

/** OpenAI's strict mode and the embedded runtime have no way to let a property be left out. */
export function requiresEveryProperty(schema: JsonSchema): boolean {
  const required = (schema.required ?? []) as string[];
  return (
    Object.keys(schema.properties ?? {}).every((name) => required.includes(name)) &&
    subschemas(schema).filter(isObject).every(requiresEveryProperty)
  );
}

function isPlainKeyword(keyword: string, value: unknown): boolean {
  if (/^(min|max)(Length|Items)$/.test(keyword)) return Number(value) <= mostRepeats;
  if (keyword === 'const') return isPrimitive(value);
  if (keyword === 'enum') return Array.isArray(value) && value.every(isPrimitive);
  return harmlessKeywords.has(keyword) || ['properties', 'items', 'anyOf', 'oneOf'].includes(keyword);
}

function subschemas({ properties, items = [], anyOf = [], oneOf = [] }: JsonSchema): unknown[] {
  return [Object.values(properties ?? {}), items, anyOf, oneOf].flat();
}

function isObject(value: unknown): value is JsonSchema {
  return !isPrimitive(value) && !Array.isArray(value);
}

function isPrimitive(value: unknown): boolean {
  return typeof value !== 'object' || value === null;
}
