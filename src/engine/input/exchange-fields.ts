import { isDeepStrictEqual } from 'node:util';
import { invalidInput } from '../../records/errors.js';
import { exchangeOf, isSpoken, turnsBeforeNewReply } from '../../records/exchange.js';
import type { RecordedInput } from '../../records/input.js';
import { hasStrayClosingTag } from '../../records/reasoning-tags.js';
import { mediaNamedIn } from './messages/message.js';
import { readMessageList } from './messages/message-list.js';
import { readReply, readUserMessage } from './messages/reply.js';
import { toTurns } from './messages/turns.js';

type ExchangeFields = Pick<RecordedInput, 'userMessage' | 'botResponse' | 'conversation'>;
export type GivenExchange = Partial<Record<keyof ExchangeFields, unknown>>;

/** The fields that hold messages, as they are recorded. A reply that is more than text goes into `conversation`. */
export function readExchangeFields(given: GivenExchange): ExchangeFields {
  const fields: ExchangeFields = {};
  if (given.userMessage !== undefined) fields.userMessage = readUserMessage(given.userMessage, 'userMessage');
  if (given.conversation) fields.conversation = toTurns(readMessageList(given.conversation, 'conversation'));
  if (given.botResponse === undefined) return fields;

  const turns = toTurns(readReply(given.botResponse, 'botResponse').messages);
  const shown = turns.filter(({ content, toolCalls }) => content !== '' || toolCalls);
  if (shown.length <= 1 && shown.every(({ role, toolCalls }) => role === 'assistant' && !toolCalls))
    return { ...fields, botResponse: shown[0]?.content ?? '' };
  if (!turns.some(({ role }) => role === 'assistant')) turns.push({ role: 'assistant', content: '' });
  if (!fields.conversation) return { ...fields, conversation: turns };
  const { conversation, userMessage } = fields;
  const asked = conversation.findLast(({ role }) => role === 'user')?.content ?? userMessage;
  if ((userMessage ?? asked) === asked && isDeepStrictEqual(conversation.slice(-turns.length), turns))
    return fields;
  return { ...fields, conversation: [...turnsBeforeNewReply(conversation, userMessage), ...turns] };
}

/** Refuses a reply that the judge would not see as the user saw it. */
export function assertReplyIsReadable(input: RecordedInput): void {
  const words = exchangeOf(input)
    .reply.filter(isSpoken)
    .map(({ content }) => content);
  // Removing such text could hide a violation, and keeping it could let reasoning meet the rubric.
  if (words.some(hasStrayClosingTag)) {
    throw invalidInput(
      'The reply has a </think> that closes no block at its start, so it is unclear what the user would see. Remove the reasoning as your app does, or put a tag that is only mentioned in backticks.',
    );
  }
  const unseen = input.image === undefined && words.map(mediaNamedIn).find(Boolean);
  if (unseen) {
    throw invalidInput(
      `The reply holds media (${unseen}) that the judge cannot read, and that would so meet every ban. Give the reply's text alone, or pass a matcher the picture as image.`,
    );
  }
}
