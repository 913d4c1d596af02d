import type { JsonSchema } from '../../../records/provider.js';

/** llama.cpp refuses a grammar that repeats a rule about this often. The reply is validated afterwards anyway. */
const mostRepeats = 1000;
const mostListedIntegers = 256;

/** Restates a JSON Schema in the dialect of node-llama-cpp, which reads whatever it does not know as `null`. */
export function grammarSchema(schema: JsonSchema): JsonSchema {
  const {
    anyOf,
    oneOf = anyOf,
    properties,
    $defs,
    prefixItems,
    items,
    additionalProperties,
    format,
    ...rest
  } = schema;
  const { type, minimum, maximum } = schema;
  if (Array.isArray(type) && !schema.enum) {
    return { oneOf: type.map((one: unknown) => grammarSchema({ ...schema, type: one })) };
  }
  if (type === 'integer' && !schema.enum && typeof minimum === 'number' && typeof maximum === 'number') {
    const length = Math.floor(maximum) - Math.ceil(minimum) + 1;
    if (length <= mostListedIntegers)
      return { enum: Array.from({ length }, (_, step) => Math.ceil(minimum) + step) };
  }
  if (!oneOf && !['type', 'enum', 'const', '$ref'].some((keyword) => keyword in schema)) {
    return { type: ['string', 'number', 'boolean', 'null'] };
  }
  const withinRepeats = Object.entries(rest).filter(
    ([keyword, value]) => !/^(min|max)(Length|Items)$/.test(keyword) || Number(value) <= mostRepeats,
  );
  return {
    ...Object.fromEntries(withinRepeats),
    oneOf: eachOf(oneOf),
    prefixItems: eachOf(prefixItems),
    properties: eachValueOf(properties),
    $defs: eachValueOf($defs),
    items: isSchema(items) ? grammarSchema(items) : undefined,
    // Beside named properties, further ones only give a small model room to ramble.
    additionalProperties: properties
      ? false
      : isSchema(additionalProperties)
        ? grammarSchema(additionalProperties)
        : (additionalProperties ?? (type === 'object' || undefined)),
    format: ['date', 'time', 'date-time'].includes(format as string) ? format : undefined,
  };
}

function isSchema(value: unknown): value is JsonSchema {
  return typeof value === 'object' && value !== null;
}

function eachOf(schemas: unknown): JsonSchema[] | undefined {
  return Array.isArray(schemas) ? (schemas as JsonSchema[]).map(grammarSchema) : undefined;
}

function eachValueOf(schemas: unknown): JsonSchema | undefined {
  if (!isSchema(schemas)) return undefined;
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [name, grammarSchema(schema as JsonSchema)]),
  );
}
