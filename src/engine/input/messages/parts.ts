import {
  type Fields,
  fieldsIn,
  isFields,
  media,
  notUnderstood,
  optionalText,
  type Outcome,
  type Part,
  readEach,
  withWordsJoined,
  words,
  wordsIn,
} from './message.js';
import { call, denial, outcome, readInvocation, readListedCall, result } from './tool-calls.js';

type Reader = (part: Fields, field: string) => Part[];

function readers(...entries: [names: string, read: Reader][]): Map<string, Reader> {
  return new Map(entries.flatMap(([names, read]) => names.split(/\s+/).map((name) => [name, read] as const)));
}

const unseen: Reader = () => [];
const text: Reader = (part, field) => (part.thought ? [] : words(part.text, field));
const invocation: Reader = (part, field) => readInvocation(part, part.toolName, field);

/** Parts that say what they are in `type`. */
const typedReaders = readers(
  ['text input_text output_text', text],
  ['refusal', (part, field) => words(part.refusal, field)],
  ['reasoning thinking redacted_thinking redacted-reasoning reasoning-file reasoning_content', unseen],
  // OpenAI's Responses API
  [
    'function_call custom_tool_call mcp_approval_request',
    (part, field) => call(field, part.call_id ?? part.id, part.name, part.arguments ?? part.input),
  ],
  [
    'mcp_call',
    ({ id, name, arguments: input, output, error }, field) =>
      call(field, id, name, input, outcome(error ?? output, Boolean(error))),
  ],
  [
    `web_search_call file_search_call code_interpreter_call image_generation_call computer_call
     local_shell_call shell_call apply_patch_call tool_search_call`,
    builtInCall,
  ],
  [
    `function_call_output custom_tool_call_output computer_call_output local_shell_call_output
     shell_call_output apply_patch_call_output tool_search_output`,
    (part) =>
      result(part.call_id ?? part.id, undefined, shown(part.output ?? part.tools, part.status === 'failed')),
  ],
  ['mcp_list_tools mcp_approval_response compaction', unseen],
  // Anthropic
  ['tool_use server_tool_use mcp_tool_use', (part, field) => call(field, part.id, part.name, part.input)],
  [
    `tool_result mcp_tool_result web_search_tool_result web_fetch_tool_result code_execution_tool_result
     bash_code_execution_tool_result text_editor_code_execution_tool_result tool_search_tool_result
     advisor_tool_result`,
    ({ tool_use_id: id, content, is_error: isError }) =>
      result(
        id,
        undefined,
        shown(content, isError === true || /_error$/.test(String(fieldsIn(content).type))),
      ),
  ],
  // The AI SDK and Mastra
  ['tool-call', (part, field) => invocation(fieldsIn(part.payload ?? part), field)],
  ['dynamic-tool', invocation],
  ['tool-invocation', (part, field) => invocation(fieldsIn(part.toolInvocation), field)],
  ['tool-result', (part) => sdkResult(fieldsIn(part.payload ?? part))],
  ['tool-error', (part) => result(part.toolCallId, part.toolName, outcome(part.error, true))],
  [
    'tool-approval-request',
    ({ toolCallId, toolCall, approvalId }) => [
      {
        kind: 'approval',
        id: optionalText(toolCallId ?? fieldsIn(toolCall).toolCallId),
        approvalId: optionalText(approvalId),
      },
    ],
  ],
  ['tool-approval-response step-start source-url source-document', unseen],
  // LangChain
  ['tool_call tool_call_chunk invalid_tool_call server_tool_call', readListedCall],
  [
    'server_tool_call_result',
    (part) => result(part.toolCallId, undefined, outcome(part.output, part.status === 'error')),
  ],
  [
    `image_url input_image input_file input_audio computer_screenshot container_upload text-plain
     image-data image-url image-file-id file-data file-url file-id`,
    (part) => media(String(part.type)),
  ],
);

/** An app's own data has such types too, so they are parts only beside others or inside a message. */
const commonTypeReaders = readers(
  ['image file document audio video media search_result', (part) => media(String(part.type))],
  ['source', unseen],
  [
    'custom',
    (part, field) => {
      if (typeof part.kind === 'string' || 'providerOptions' in part) return [];
      throw notUnderstood(field, 'is a "custom" part that is not the AI SDK\'s');
    },
  ],
);

/** Gemini's and Bedrock's parts are told apart by their one key. Each reader gets that key's value. */
const keyedReaders = readers(
  ['functionCall toolCall', (made, field) => call(field, made.id, made.name ?? made.toolType, made.args)],
  [
    'functionResponse toolResponse',
    ({ id, name, toolType, response }) => {
      const { error } = fieldsIn(response);
      return result(id, name ?? toolType, error ? outcome(error, true) : outcome(response));
    },
  ],
  ['executableCode', ({ id, ...input }, field) => call(field, id, 'codeExecution', input)],
  [
    'codeExecutionResult',
    (run) =>
      result(run.id, 'codeExecution', outcome(run.output, (run.outcome ?? 'OUTCOME_OK') !== 'OUTCOME_OK')),
  ],
  ['inlineData fileData', () => media('file')],
  ['toolUse', (use, field) => call(field, use.toolUseId, use.name, use.input)],
  [
    'toolResult',
    (given) => result(given.toolUseId, undefined, shown(given.content, given.status === 'error')),
  ],
  ['citationsContent', (cited, field) => readEach(cited.content, `${field}.content`, readPart)],
  [
    'guardContent',
    (guarded, field) => (guarded.image ? media('image') : text(fieldsIn(guarded.text), field)),
  ],
  ['reasoningContent cachePoint', unseen],
);
const commonKeys = ['image', 'document', 'video', 'audio', 'searchResult'];

/** What SDKs put beside a part's text. With any other field it is an app's data, of which nothing may be lost. */
const textFields = new Set(
  `type text thought thoughtSignature partMetadata videoMetadata speechMetadata annotations citations logprobs parsed parsed_output
   cache_control providerOptions providerMetadata state index id createdAt extras`.split(/\s+/),
);
const streamEvent = /[-_.]delta$|^response\.|^(?:message|content_block)_(?:start|stop)$/;

function keysWithValues(part: Fields): string[] {
  return Object.keys(part).filter((key) => part[key] !== undefined && part[key] !== null);
}

function readerFor(part: Fields): Reader | undefined {
  const { type } = part;
  const keys = keysWithValues(part);
  if (typeof type === 'string') {
    const read = typedReaders.get(type) ?? commonTypeReaders.get(type);
    if (read) return read;
    if (type.startsWith('tool-') && 'toolCallId' in part)
      return (_, field) => readInvocation(part, type.slice('tool-'.length), field);
    // The app decides whether to show it, so the judge sees it, but not as the assistant's words.
    if (type.startsWith('data-') && 'data' in part) return () => result(undefined, type, outcome(part.data));
  }
  const key = keys.find((name) => keyedReaders.has(name) && isFields(part[name]));
  if (key !== undefined) {
    const read = keyedReaders.get(key) as Reader;
    return (_, field) => {
      const unread = keys.find((name) => name !== key && !textFields.has(name) && !name.startsWith('media'));
      if (unread) throw notUnderstood(field, `has "${unread}" beside its ${key}, which is not read`);
      const parts = read(fieldsIn(part[key]), `${field}.${key}`);
      const beside = part.text === undefined ? [] : text(part, field);
      return [...beside, ...parts.filter(({ kind }) => !part.thought || kind !== 'words')];
    };
  }
  if (type !== undefined) return undefined;
  if (isBareText(part)) return part.text === undefined ? unseen : text;
  const [only = ''] = keys;
  return keys.length === 1 && commonKeys.includes(only) && isFields(part[only])
    ? () => media(only)
    : undefined;
}

function isBareText(part: Fields): boolean {
  const keys = keysWithValues(part);
  if (part.thought === true || typeof part.thoughtSignature === 'string') return true;
  return (
    typeof part.text === 'string' &&
    keys.every((key) => key === 'text' || (key === 'thought' && !part.thought))
  );
}

export function readPart(part: unknown, field: string): Part[] {
  if (typeof part === 'string') return words(part, field);
  const read = isFields(part) && readerFor(part);
  if (read) return read(part, field);
  const { type } = fieldsIn(part);
  if (typeof type !== 'string') throw notUnderstood(field, 'is not a known part of a message');
  throw notUnderstood(
    field,
    streamEvent.test(type) ? 'is a piece of a stream, not a whole message' : `has the unknown type "${type}"`,
  );
}

export function isKnownPart(value: unknown): boolean {
  return isFields(value) && readerFor(value) !== undefined;
}

/** Whether a value is an SDK's part rather than an app's data, even with no message around it. */
export function looksLikePart(value: unknown): boolean {
  if (!isFields(value)) return false;
  const { type } = value;
  if (type === 'text') return keysWithValues(value).every((key) => textFields.has(key));
  if (typeof type !== 'string') return isKnownPart(value) && !commonKeys.some((key) => key in value);
  return streamEvent.test(type) || (isKnownPart(value) && !commonTypeReaders.has(type));
}

/** Whether a value is a part that the user would not read, such as reasoning or a tool's data. */
export function looksLikeUnsaidPart(value: unknown): boolean {
  const { type, text: said, thought } = fieldsIn(value);
  const isSaid =
    type === undefined
      ? said !== undefined && !thought
      : /text$|^refusal|^image/.test(optionalText(type) ?? '');
  return !isSaid && looksLikePart(value);
}

/** A tool's result as its model saw it: text and named media where it is made of those, and else its data. */
export function shown(content: unknown, hasFailed: boolean = false): Outcome {
  const isWords = (part: unknown): boolean => {
    const { type, text: said } = fieldsIn(part);
    if (typeof said === 'string') return looksLikePart(part);
    // Bytes would fill the judge's context, while a document or a search result may be text that it needs.
    const isMedia = /image|file|media|audio|video|screenshot/.test(
      optionalText(type) ?? Object.keys(fieldsIn(part)).join(),
    );
    return isMedia && isKnownPart(part) && (looksLikePart(part) || holdsBytes(fieldsIn(part)));
  };
  if (!Array.isArray(content)) return outcome(content, hasFailed);
  const items = content.map((part: unknown) =>
    isWords(part) ? wordsIn(withWordsJoined(readPart(part, 'A tool result'))) : part,
  );
  const isText = content.length > 0 && content.every(isWords);
  return outcome(isText ? items.join('\n') : items, hasFailed);
}

function holdsBytes(part: Fields): boolean {
  return 'source' in fieldsIn(part.image ?? part.video ?? part) || 'data' in part;
}

/** The AI SDK wraps what it gives the model in `{ type, value }`. Version 4 and step results do not. */
function sdkResult({ toolCallId, toolName, output, result: bare, isError }: Fields): Part[] {
  const { type, value, reason } = fieldsIn(output);
  const unwrapped = (): Outcome => {
    if (type === 'execution-denied') return denial(reason);
    if (type === 'error-text' || type === 'error-json') return outcome(value, true);
    if (type === 'content') return shown(value);
    const isWrapped = (type === 'json' || type === 'text') && value !== undefined;
    return outcome(isWrapped ? value : output === undefined ? bare : output, isError === true);
  };
  return result(toolCallId, toolName, unwrapped());
}

/** A call of one of OpenAI's own tools, which has no name but its type. */
function builtInCall(part: Fields, field: string): Part[] {
  const { type, id, call_id: callId, status, results, outputs, result: image, ...input } = part;
  // One with a `call_id` is answered by an item of its own.
  const ending = callId ? undefined : outcome(results ?? outputs, status === 'failed');
  const made = call(field, callId ?? id, String(type).slice(0, -'_call'.length), input, ending);
  // A generated image is for the user to see.
  return image ? [...made, ...media('image')] : made;
}
