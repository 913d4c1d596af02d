import { isFields, type Message, notUnderstood, readEach } from './message.js';
import { looksLikeUnsaidPart, readPart } from './parts.js';
import { looksLikeMessage } from './message-shapes.js';
import { readMessage } from './read-message.js';

/** Reads a conversation, or the items of OpenAI's Responses API. */
export function readMessageList(list: unknown, field: string): Message[] {
  let loose: Message | undefined;
  return readEach(list, field, (given, place): Message[] => {
    // LangChain also takes a message as [role, content].
    const item: unknown =
      Array.isArray(given) && given.length === 2
        ? { role: given[0] as unknown, content: given[1] as unknown }
        : given;
    if (looksLikeMessage(item) || (isFields(item) && 'role' in item)) {
      loose = undefined;
      return [readMessage(item, place)];
    }
    if (!looksLikeUnsaidPart(item))
      throw notUnderstood(place, 'is not a known kind of message: it has no role');
    // Calls, results and reasoning stand between the messages there, and are all the assistant's doing.
    const begun = loose ? [] : [(loose = { role: 'assistant', parts: [] })];
    loose.parts.push(...readPart(item, place));
    return begun;
  });
}
