import { invalidInput } from './errors.js';
import type { RecordedInput, Turn } from './input.js';
import { withoutReasoning } from './reasoning-tags.js';

/** The reply that is judged, and the turns around it. An image judged alone has no reply. */
export interface Exchange {
  earlier: Turn[];
  /** The assistant's turns since the user's last message, with the tool results between them. */
  reply: Turn[];
  /** The reply as one turn: all of its words, and all of its calls. */
  response?: Turn;
  later: Turn[];
}

/** An input's turns as they were given, cut at the assistant's last one. */
export interface Arrangement {
  before: Turn[];
  /** A `userMessage` that the conversation answers, but does not hold. */
  question: Turn[];
  last?: Turn;
  later: Turn[];
}

const isUsers = ({ role }: Turn): boolean => role === 'user';
const isAssistants = ({ role }: Turn): boolean => role === 'assistant';

export function withoutSpaces(text: string): string {
  return text.replace(/\s+/g, '');
}

/** Whether a turn is a piece of what the assistant said. */
export function isSpoken(turn: Turn): boolean {
  return isAssistants(turn) && /\S/.test(turn.content);
}

/** What the judge is shown of an input. */
export function exchangeOf(input: RecordedInput): Exchange {
  const { before, question, last, later } = arrange(input);
  if (!last) return { earlier: before.map(asSeen), reply: [], later };
  const turns = [...before, last].map(asSeen);
  const start = replyStart(turns);
  const reply = turns.slice(start);
  const toolCalls = reply.flatMap((turn) => turn.toolCalls ?? []);
  return {
    earlier: [...turns.slice(0, start), ...question],
    reply,
    response: { role: 'assistant', content: wordsOfReply(reply), ...(toolCalls.length > 0 && { toolCalls }) },
    later,
  };
}

/** Merges `userMessage`, `botResponse` and `conversation`, which may repeat one another. */
export function arrange({ conversation = [], userMessage, botResponse }: RecordedInput): Arrangement {
  const lastAt = conversation.findLastIndex(isAssistants);
  const last = conversation[lastAt];
  const before = conversation.slice(0, lastAt);
  const later = conversation.slice(lastAt + 1);
  const asked = before.findLast(isUsers)?.content ?? userMessage;
  // A bot can give the same words twice, so an equal response to a newer question is a new turn.
  const isSameQuestion = later.length === 0 && (userMessage ?? asked) === asked;
  if (last && (botResponse === undefined || (isSameQuestion && endsWithWords(conversation, botResponse))))
    return { before, question: missingQuestion(before, userMessage), last, later };
  if (botResponse === undefined)
    return {
      before: [...conversation, ...missingQuestion(conversation, userMessage)],
      question: [],
      later: [],
    };
  return {
    before: turnsBeforeNewReply(conversation, userMessage),
    question: [],
    last: { role: 'assistant', content: botResponse },
    later: [],
  };
}

/** The turns that a `botResponse` follows. It may go on from a tool call, but not from a finished answer. */
export function turnsBeforeNewReply(conversation: Turn[], userMessage: string | undefined): Turn[] {
  const turns = [...conversation, ...missingQuestion(conversation, userMessage)];
  const last = turns.at(-1);
  if (last?.role === 'assistant' && (isSpoken(last) || !last.toolCalls?.length)) {
    throw invalidInput(
      'botResponse differs from the assistant turn that ends conversation, so it is unclear which to judge. Leave one out, or add the userMessage that botResponse answers.',
    );
  }
  return turns;
}

function missingQuestion(turns: Turn[], userMessage: string | undefined): Turn[] {
  return userMessage === undefined || turns.findLast(isUsers)?.content === userMessage
    ? []
    : [{ role: 'user', content: userMessage }];
}

/** Whether `text` repeats the reply that ends a conversation: its last piece, or all of it. */
function endsWithWords(conversation: Turn[], text: string): boolean {
  const reply = conversation.slice(replyStart(conversation)).map(asSeen);
  const given = withoutSpaces(withoutReasoning(text));
  return [reply.slice(-1), reply].some((turns) => withoutSpaces(wordsOfReply(turns)) === given);
}

function replyStart(turns: Turn[]): number {
  const askedAt = turns.findLastIndex(isUsers);
  return turns.findIndex((turn, at) => at > askedAt && isAssistants(turn));
}

function wordsOfReply(reply: Turn[]): string {
  return reply
    .filter(isSpoken)
    .map(({ content }) => content)
    .join('\n\n');
}

function asSeen(turn: Turn): Turn {
  return isAssistants(turn) ? { ...turn, content: withoutReasoning(turn.content) } : turn;
}
