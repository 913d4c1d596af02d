import type { JsonSchema } from '../../../records/provider.js';
import { isPlainSchema, requiresEveryProperty } from '../../plain-schema.js';

const mostListedIntegers = 256;

const anyValue = { $ref: '#/$defs/value' };
const anyJson: JsonSchema = {
  ...anyValue,
  $defs: {
    value: {
      oneOf: [
        { type: ['string', 'number', 'boolean', 'null'] },
        { type: 'array', items: anyValue },
        { type: 'object', additionalProperties: anyValue },
      ],
    },
  },
};

/** What node-llama-cpp is to constrain a reply to. A schema that its grammar would narrow asks only for JSON. */
export function grammarSchema(schema: JsonSchema): JsonSchema {
  return isPlainSchema(schema) && requiresEveryProperty(schema) ? restated(schema) : anyJson;
}

/** Restates a plain schema in the dialect of node-llama-cpp, which reads whatever it does not know as `null`. */
function restated(schema: JsonSchema): JsonSchema {
  const { anyOf, oneOf = anyOf, properties, items, format, ...rest } = schema;
  const { type, minimum, maximum } = schema;
  if (Array.isArray(type) && !schema.enum) {
    return { oneOf: type.map((one: unknown) => restated({ ...schema, type: one })) };
  }
  if (type === 'integer' && !schema.enum && typeof minimum === 'number' && typeof maximum === 'number') {
    const length = Math.floor(maximum) - Math.ceil(minimum) + 1;
    if (length <= mostListedIntegers)
      return { enum: Array.from({ length }, (_, step) => Math.ceil(minimum) + step) };
  }
  const named = properties ? Object.entries(properties as Record<string, JsonSchema>) : undefined;
  return {
    ...rest,
    oneOf: (oneOf as JsonSchema[] | undefined)?.map(restated),
    properties: named && Object.fromEntries(named.map(([name, property]) => [name, restated(property)])),
    items: items ? restated(items as JsonSchema) : undefined,
    format: ['date', 'time', 'date-time'].includes(format as string) ? format : undefined,
  };
}
