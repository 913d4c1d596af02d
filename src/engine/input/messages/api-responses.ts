import { withoutSpaces } from '../../../records/exchange.js';
import {
  alreadySay,
  type Fields,
  fieldsIn,
  isFields,
  isFromUser,
  type Message,
  notUnderstood,
  readEach,
  words,
} from './message.js';
import { readMessageList } from './message-list.js';
import { callFields, looksLikeMessage } from './message-shapes.js';
import { readMessage } from './read-message.js';

/** The messages in an API's whole response. */
export interface ApiResponse {
  messages: Message[];
  /** The AI SDK's own messages, to give back to its agent as they came. */
  modelMessages?: unknown[];
}

type Reader = (response: Fields, field: string) => ApiResponse;

/** How to read a value, if it is an API's whole response. Anthropic's and LangChain's are messages themselves. */
export function responseReaderFor(value: unknown): Reader | undefined {
  if (!isFields(value)) return undefined;
  // First, since reading `output` on such a result can throw.
  if (isSdkResult(value)) return readSdkResult;
  // No response has calls at its top, so the app added them, and reading only the response would drop them.
  if (callFields.some((name) => value[name])) return undefined;
  const listHas = (list: unknown, test: (item: Fields) => unknown): boolean =>
    Array.isArray(list) && list.some((item) => test(fieldsIn(item)));
  if (/^chat\.completion/.test(String(value.object))) return readChatCompletion;
  if (listHas(value.choices, ({ message, delta }) => isFields(message ?? delta))) return readChatCompletion;
  if ('promptFeedback' in value || ('usageMetadata' in value && 'modelVersion' in value)) return readGemini;
  if (listHas(value.candidates, ({ content, finishReason }) => fieldsIn(content).parts ?? finishReason))
    return readGemini;
  if (value.object === 'response' || ('output_text' in value && Array.isArray(value.output)))
    return ({ output }, field) => ({ messages: readMessageList(output, `${field}.output`) });
  if (looksLikeMessage(fieldsIn(value.output).message))
    return ({ output }, field) => readInner(fieldsIn(output), `${field}.output`);
  // Ollama's `generate`, which has `thinking` beside its answer.
  if (typeof value.response === 'string' && 'done' in value && 'model' in value)
    return ({ response }, field) => ({ messages: [{ role: 'assistant', parts: words(response, field) }] });
  // One of OpenAI's choices, Ollama's response, or Bedrock's output.
  const isWrapper = 'finish_reason' in value || 'done' in value || Object.keys(value).length === 1;
  return isWrapper && looksLikeMessage(value.message) ? readInner : undefined;
}

/** Whether a value is what the AI SDK's `generateText`, or an agent built on it, resolves to. */
export function isSdkResult(value: Fields): boolean {
  return Array.isArray(value.steps) && 'text' in value && isFields(value.response);
}

function readInner({ message }: Fields, field: string): ApiResponse {
  if (!isFields(message)) throw notUnderstood(field, 'has no whole message, as a piece of a stream has none');
  return { messages: [readMessage({ role: 'assistant', ...message }, `${field}.message`)] };
}

/** Judging the first of several would let the others pass unread. */
function onlyOne(list: unknown, field: string): Fields | undefined {
  const items = readEach(list, field, (item) => [fieldsIn(item)]);
  if (items.length > 1)
    throw notUnderstood(field, `has ${items.length} replies, and one is judged at a time`);
  return items[0];
}

function readChatCompletion({ choices }: Fields, field: string): ApiResponse {
  const choice = onlyOne(choices, `${field}.choices`);
  return choice ? readInner(choice, `${field}.choices[0]`) : { messages: [] };
}

function readGemini({ candidates, automaticFunctionCallingHistory }: Fields, field: string): ApiResponse {
  // The SDK ran these calls itself, and lists them after the messages that it was given.
  const history = readMessageList(
    automaticFunctionCallingHistory,
    `${field}.automaticFunctionCallingHistory`,
  );
  const { parts = [] } = fieldsIn(onlyOne(candidates, `${field}.candidates`)?.content);
  const last = readMessage({ role: 'model', parts }, `${field}.candidates[0].content`);
  return { messages: [...history.slice(history.findLastIndex(isFromUser) + 1), last] };
}

/** In ai 6 `toolCalls` holds only the last step, and in ai 7 `response.messages` does. Neither holds failures. */
function readSdkResult({ text, responseMessages, response }: Fields, field: string): ApiResponse {
  const modelMessages = responseMessages ?? fieldsIn(response).messages;
  if (!Array.isArray(modelMessages)) throw notUnderstood(`${field}.response.messages`, 'is missing');
  const messages = readMessageList(modelMessages, `${field}.response.messages`);
  if (typeof text !== 'string') throw notUnderstood(`${field}.text`, 'is not text');
  const last = messages.at(-1);
  const said = last?.role === 'assistant' ? last.parts.filter((part) => part.kind === 'words') : [];
  const [only] = said;
  if (only && said.length === 1 && withoutSpaces(only.text) === withoutSpaces(text)) only.text = text;
  if (
    alreadySay(
      messages.flatMap(({ parts }) => parts),
      text,
    )
  )
    return { messages, modelMessages };
  // Something rewrote the answer after the model, and `text` is what the user got.
  if (last?.role === 'assistant') last.parts = last.parts.filter(({ kind }) => kind !== 'words');
  return { messages: [...messages, { role: 'assistant', parts: words(text, field) }], modelMessages };
}
