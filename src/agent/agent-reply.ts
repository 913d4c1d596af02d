import type { ApiResponse } from '../engine/input/messages/api-responses.js';
import { placeOfMessage } from '../engine/input/messages/app-data.js';
import { fieldsIn } from '../engine/input/messages/message.js';
import { mayHoldCalls, readMessage } from '../engine/input/messages/read-message.js';
import { isFromSdk, readReply } from '../engine/input/messages/reply.js';
import { invalidInput } from '../records/errors.js';

/** Reads what an agent returned: an SDK's response or messages, or `{ text, toolCalls? }`. */
export function readAgentReply(reply: unknown): ApiResponse {
  const field = "The agent's reply";
  if (isFromSdk(reply)) return readReply(reply, field);
  const { text, toolCalls, ...others } = fieldsIn(reply);
  if (typeof text !== 'string')
    throw invalidInput(`${field}: expected { text, toolCalls? }, or an SDK's response or new messages.`);
  const [unread] =
    Object.entries(toolCalls ? {} : others).find(
      ([name, value]) => mayHoldCalls(name, value) || placeOfMessage(value) !== undefined,
    ) ?? [];
  if (unread) {
    throw invalidInput(
      `${field}: ${unread} is not read; use toolCalls: [{ name, input, output }], or toolCalls: [] if these are no calls.`,
    );
  }
  return { messages: [readMessage({ role: 'assistant', content: text, toolCalls }, field)] };
}
