import { type Fields, isFields, type Message } from './message.js';

export const roles = new Map<string, Message['role']>([
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['system', 'system'],
  ['developer', 'developer'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

export const callFields = ['toolCalls', 'tool_calls', 'toolInvocations', 'function_call'];
export const bodyFields = ['content', 'parts', 'refusal', 'audio', ...callFields];

/** A message that was built from `contentBlocks` is serialised with no `content`. */
function langChainContent(fields: Fields): unknown {
  return fields.content ?? fields.content_blocks ?? fields.contentBlocks;
}

/** A LangChain message as `{ role, …fields }`, from its class, its JSON or its stored form. */
export function fromLangChain(given: Fields): Fields | undefined {
  const { lc, id, kwargs, type, data } = given;
  const withRole = (fields: Fields, role: unknown): Fields => ({
    ...fields,
    role: fields.role ?? role,
    content: langChainContent(fields),
  });
  if (typeof given._getType === 'function') return withRole(given, (given._getType as () => unknown)());
  if (lc === 1 && Array.isArray(id) && isFields(kwargs))
    return withRole(kwargs, String(id.at(-1)).replace(/Message(?:Chunk)?$/, ''));
  if (typeof type !== 'string' || !(roles.has(type) || type === 'generic')) return undefined;
  const fields = isFields(data) && langChainContent(data) !== undefined ? data : given;
  const isMarked =
    type === 'ai' || type === 'human' || 'additional_kwargs' in fields || 'tool_call_id' in fields;
  return langChainContent(fields) !== undefined &&
    (isMarked || ['system', 'user', 'assistant'].includes(type))
    ? withRole(fields, type)
    : undefined;
}

/** Whether a value says who speaks, and has something to say. A record of a person's `role` does not. */
export function looksLikeMessage(value: unknown): value is Fields {
  if (!isFields(value)) return false;
  if (fromLangChain(value)) return true;
  if (typeof value.role !== 'string') return false;
  return value.role === 'assistant' || [...bodyFields, 'text', 'message'].some((field) => field in value);
}

/** A stricter test, for what stands deep in an app's data. */
export function isSurelyMessage(value: unknown): boolean {
  if (!isFields(value)) return false;
  const message = fromLangChain(value) ?? value;
  const hasRole = typeof message.role === 'string' && roles.has(message.role.toLowerCase());
  return hasRole && bodyFields.some((field) => field in message);
}
