import { invalidInput } from '../../../records/errors.js';
import { type ApiResponse, responseReaderFor } from './api-responses.js';
import { dataText } from './app-data.js';
import { fieldsIn, isFields, isFromUser, type Message, notUnderstood, words, wordsIn } from './message.js';
import { readMessageList } from './message-list.js';
import { callFields, looksLikeMessage } from './message-shapes.js';
import { looksLikePart } from './parts.js';
import { readMessage } from './read-message.js';

const isPartList = (value: unknown): boolean => Array.isArray(value) && value.some(looksLikePart);

/** Unlike `reasoning`, which may be part of an app's answer, these names are the SDKs' own. */
const reasoningFields = ['reasoning_content', 'reasoningText'];

/** A message's body with no role, such as `{ parts }` or `{ text, toolCalls }`. */
function looksLikeBody(value: unknown): boolean {
  const body = fieldsIn(value);
  return (
    isPartList(body.parts) ||
    isPartList(body.content) ||
    [...callFields, ...reasoningFields].some((name) => body[name])
  );
}

/** Whether a value is an SDK's response, message or list of messages or parts. */
export function isFromSdk(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0 || value.some(looksLikeMessage) || isPartList(value);
  return responseReaderFor(value) !== undefined || looksLikeMessage(value);
}

/** Whether a value has any of the shapes of a reply, other than text and an app's own data. */
export function looksLikeReply(value: unknown): boolean {
  return isFromSdk(value) || looksLikePart(value) || looksLikeBody(value);
}

/** `role` is who speaks where the value does not say. */
function readAnyShape(given: unknown, field: string, role: Message['role']): ApiResponse {
  const readResponse = responseReaderFor(given);
  if (readResponse) return readResponse(fieldsIn(given), field);
  if (looksLikeMessage(given)) return { messages: [readMessage(given, field)] };
  if (Array.isArray(given) && given.some(looksLikeMessage))
    return { messages: readMessageList(given, field) };
  // In a list that no SDK vouches for, a field such as `buttons` may be something that the user sees.
  if (Array.isArray(given) && given.some((part) => fieldsIn(part).type === 'text' && !looksLikePart(part)))
    throw notUnderstood(field, 'has a text part with fields that are not read');
  if (!isFields(given) || looksLikePart(given))
    return { messages: [readMessage({ role, content: given }, field)] };
  const { text, ...body } = given;
  const unread = Object.keys(body).find((name) => !['content', 'parts', ...callFields].includes(name));
  if (unread ?? (text !== undefined && 'content' in body))
    throw notUnderstood(
      field,
      `looks like a message, but has no role, and its "${unread ?? 'text'}" is not read`,
    );
  return { messages: [readMessage({ role, content: text, ...body }, field)] };
}

/** Reads what a bot or an agent gave as its reply: text, an SDK's value, or plain data as its JSON. */
export function readReply(given: unknown, field: string): ApiResponse {
  if (!looksLikeReply(given))
    return { messages: [{ role: 'assistant', parts: words(dataText(given, field), field) }] };
  const reply = readAnyShape(given, field, 'assistant');
  const stranger = reply.messages.find(
    (message) => isFromUser(message) || message.role === 'system' || message.role === 'developer',
  );
  if (stranger) {
    throw invalidInput(
      `${field} holds a ${stranger.role} message. Give only what follows the user's last message; a matcher takes a whole exchange as conversation.`,
    );
  }
  return reply;
}

/** Reads `userMessage`: text, or one message of the user's, or its parts. */
export function readUserMessage(given: unknown, field: string): string {
  if (typeof given === 'string') return given;
  const isMessage = Array.isArray(given) || looksLikeReply(given);
  const [message, ...others] = isMessage ? readAnyShape(given, field, 'user').messages : [];
  if (message?.role !== 'user' || others.length > 0 || message.parts.some(({ kind }) => kind !== 'words')) {
    throw invalidInput(
      `${field} must be text, or one message of the user's. Other messages and tool results go in conversation.`,
    );
  }
  return wordsIn(message.parts);
}
