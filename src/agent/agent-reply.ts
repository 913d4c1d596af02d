import { type ApiResponse, isSdkResult } from '../engine/input/messages/api-responses.js';
import { placeOfMessage } from '../engine/input/messages/app-data.js';
import { fieldsIn } from '../engine/input/messages/message.js';
import { mayHoldCalls, readMessage } from '../engine/input/messages/read-message.js';
import { isFromSdk, readReply } from '../engine/input/messages/reply.js';
import { invalidInput } from '../records/errors.js';

interface AgentReply extends ApiResponse {
  /** Why the model stopped short of an answer. */
  unfinished?: string;
}

/** Reads what an agent returned: an SDK's response or messages, or `{ text, toolCalls? }`. */
export function readAgentReply(reply: unknown): AgentReply {
  const field = "The agent's reply";
  const fields = fieldsIn(reply);
  // Where other SDKs have a `text`, it is a getter of their class. A field of that name is the app's own.
  const hasOwnText = Object.hasOwn(fields, 'text') && typeof fields.text === 'string';
  if (hasOwnText ? isSdkResult(fields) : isFromSdk(reply))
    return { ...readReply(reply, field), unfinished: whyUnfinished(reply) };
  const { text, toolCalls, ...others } = fields;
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

const reasonFields = ['finishReason', 'finish_reason', 'stopReason', 'stop_reason', 'done_reason'];
const naturalEnd = /^(stop|stop_sequence|end_turn|eos)$/i;

function whyUnfinished(reply: unknown): string | undefined {
  const last = fieldsIn(Array.isArray(reply) ? reply.at(-1) : reply);
  const only = (list: unknown): unknown => (Array.isArray(list) ? list[0] : undefined);
  const reason = [last, only(last.choices), only(last.candidates), last.response_metadata]
    .map(fieldsIn)
    .flatMap((holder) => [
      ...reasonFields.map((name) => holder[name]),
      // OpenAI's Responses API has a status instead.
      /^(incomplete|failed|cancelled)$/.exec(String(holder.status))?.[0],
    ])
    .find((given) => typeof given === 'string');
  // A plain message gives no reason, while the AI SDK always does.
  const hasEnded = reason === undefined ? !isSdkResult(last) : naturalEnd.test(reason);
  return hasEnded ? undefined : `its finish reason is "${String(reason)}"`;
}
