import { textOf } from '../plain-data.js';
import { dataText } from './app-data.js';
import {
  alreadySay,
  type Call,
  type Fields,
  fieldsIn,
  isFields,
  media,
  type Message,
  notUnderstood,
  optionalText,
  type Part,
  readEach,
  refersTo,
  withWordsJoined,
  words,
} from './message.js';
import { bodyFields, callFields, fromLangChain, roles } from './message-shapes.js';
import { isKnownPart, looksLikePart, looksLikeUnsaidPart, readPart, shown } from './parts.js';
import { readInvocation, readListedCall, readPlainCall, result } from './tool-calls.js';

/** Fields that are read, or that only repeat what the others hold. */
const knownToolFields = new Set([
  ...callFields,
  ...['invalid_tool_calls', 'tool_call_chunks', 'toolCallIds', 'toolCallArgs', 'toolNames'],
]);

export function readMessage(given: Fields, field: string): Message {
  const message = fromLangChain(given) ?? given;
  const role = roles.get(String(message.role).toLowerCase());
  if (!role) throw notUnderstood(`${field}.role`, `is not one of ${[...roles.keys()].join(', ')}`);
  const hasStrayWords = !(message.content ?? message.parts) && Boolean(message.text ?? message.message);
  if (hasStrayWords || bodyFields.every((name) => message[name] === undefined))
    throw notUnderstood(`${field}.content`, 'is missing');
  const unread = Object.keys(message).find(
    (name) => !knownToolFields.has(name) && mayHoldCalls(name, message[name]),
  );
  if (unread && role === 'assistant')
    throw notUnderstood(`${field}.${unread}`, 'is not read, and may hold tool calls');
  if (role === 'tool' && !holdsToolParts(message)) return { role, parts: readToolMessage(message, field) };
  // Mastra keeps a whole UI message in `content`.
  const isNested = fieldsIn(message.content).format === 2;
  const parts = isNested ? readBody(fieldsIn(message.content), `${field}.content`) : readBody(message, field);
  // Gemini sends a tool's image beside its result, in the user's role.
  const isToolsOnly =
    parts.some(({ kind }) => kind === 'result') &&
    parts.every((part) => part.kind !== 'words' || part.isMedia || part.text === '');
  if (role !== 'tool' && !(role === 'user' && isToolsOnly)) return { role, parts: withWordsJoined(parts) };
  const asResult = (part: Part): Part[] =>
    part.kind === 'words' ? result(undefined, undefined, { output: part.text }) : [part];
  return { role: 'tool', parts: withWordsJoined(parts).flatMap(asResult) };
}

/** Calls under a name that is not read would be left out, and so pass every ban on a tool. */
export function mayHoldCalls(name: string, value: unknown): boolean {
  const isFilled = Array.isArray(value)
    ? value.length > 0
    : ['name', 'toolName', 'function'].some((key) => key in fieldsIn(value));
  return isFilled && /tool|call|step/i.test(name);
}

function holdsToolParts({ content, parts, tool_call_id: id }: Fields): boolean {
  return (
    id === undefined && (parts !== undefined || (Array.isArray(content) && content.some(looksLikeUnsaidPart)))
  );
}

function readToolMessage(message: Fields, field: string): Part[] {
  const { content, tool_call_id: id, toolCallId, name, tool_name: toolName, status } = message;
  const ending = shown(
    Array.isArray(content) ? content : textOf(content ?? '', `${field}.content`),
    status === 'error',
  );
  return [
    ...readEach(message.toolCalls, `${field}.toolCalls`, readPlainCall),
    ...result(id ?? toolCallId, name ?? toolName, ending).map((part) => ({
      ...part,
      isTurn: status !== 'error',
    })),
  ];
}

/** Whether a list in a message is its parts. Anything else there is an app's data. */
function isPartList(content: unknown): content is unknown[] {
  if (!Array.isArray(content)) return false;
  const isTyped = (item: unknown): boolean => typeof fieldsIn(item).type === 'string';
  return content.every((item) => isKnownPart(item) || isTyped(item)) || content.some(looksLikePart);
}

function readContent(content: unknown, field: string): Part[] {
  if (isPartList(content)) return readEach(content, field, readPart);
  return looksLikePart(content) ? readPart(content, field) : words(dataText(content ?? '', field), field);
}

function readBody(body: Fields, field: string): Part[] {
  const at = (name: string): string => `${field}.${name}`;
  const listed = readEach(body.parts, at('parts'), readPart);
  // A UI message repeats its words in `content`.
  const isRepeat = listed.length > 0 && typeof body.content === 'string' && alreadySay(listed, body.content);
  const extra = fieldsIn(body.additional_kwargs);
  const refusal = optionalText(body.refusal ?? extra.refusal);
  const audio = body.audio ?? extra.audio;
  const transcript = optionalText(fieldsIn(audio).transcript);
  const said = [
    ...listed,
    ...(isRepeat ? [] : readContent(body.content, at('content'))),
    ...words(refusal ?? '', field),
    ...(transcript ? words(transcript, field) : audio ? media('audio') : []),
    ...readEach(body.images, at('images'), () => media('image')),
    ...readEach(body.experimental_attachments, at('experimental_attachments'), () => media('file')),
  ];
  const invocation = (item: unknown, place: string): Call[] =>
    readInvocation(fieldsIn(item), fieldsIn(item).toolName, place);
  // These have their results, so they came before the words. The others are what the message ends by asking for.
  const before = [
    readEach(body.toolCalls, at('toolCalls'), readPlainCall),
    readEach(body.toolInvocations, at('toolInvocations'), invocation),
    readEach(extra.tool_outputs, at('additional_kwargs.tool_outputs'), readPart),
  ];
  const single = body.function_call ?? extra.function_call;
  const after = [
    readEach(body.tool_calls, at('tool_calls'), readListedCall),
    readEach(body.invalid_tool_calls, at('invalid_tool_calls'), readListedCall),
    readEach(extra.tool_calls, at('additional_kwargs.tool_calls'), readListedCall),
    single ? readListedCall(single, at('function_call')) : [],
  ];
  const withEarlier = before.reduce((parts, more) => [...notAmong(parts, more), ...parts], said);
  return after.reduce((parts: Part[], more) => [...parts, ...notAmong(parts, more)], withEarlier);
}

/** SDKs list one call in several fields. A repeat is left out, and fills in what the first lacked. */
function notAmong(parts: readonly Part[], more: readonly Part[]): Part[] {
  const known = parts.filter((part) => part.kind === 'call');
  return more.filter((part) => {
    if (part.kind !== 'call') return true;
    const { name, input } = part.call;
    const place = known.findIndex(
      (other) =>
        other.call.name === name &&
        refersTo({ id: part.id, name }, other) &&
        ((part.id && other.id) || JSON.stringify(input) === JSON.stringify(other.call.input)),
    );
    const [same] = place < 0 ? [] : known.splice(place, 1);
    if (!same) return true;
    same.id ??= part.id;
    // A streamed part has its arguments as unparsed text.
    same.call = isFields(input) ? { ...same.call, ...part.call } : { ...part.call, ...same.call };
    if (part.state === 'ended') same.state = 'ended';
    return false;
  });
}
