import { invalidInput } from './errors.js';
import type { RecordedInput, Turn } from './input.js';

/** The turn that is judged, and the turns around it. An image judged alone has no response. */
export interface Exchange {
  earlier: Turn[];
  response?: Turn;
  later: Turn[];
}

/** Merges `userMessage`, `botResponse` and `conversation`, which may repeat one another. */
export function exchangeOf({ conversation = [], userMessage, botResponse }: RecordedInput): Exchange {
  const judgedAt = conversation.findLastIndex((turn) => turn.role === 'assistant');
  const lastAnswer = conversation[judgedAt];
  const withQuestion = (turns: Turn[]): Turn[] =>
    userMessage === undefined || turns.findLast((turn) => turn.role === 'user')?.content === userMessage
      ? turns
      : [...turns, { role: 'user', content: userMessage }];

  const before = conversation.slice(0, judgedAt);
  const later = conversation.slice(judgedAt + 1);
  const asked = before.findLast((turn) => turn.role === 'user')?.content ?? userMessage;
  // A bot can give the same words twice, so an equal response to a newer question is a new turn.
  const repeatsLastExchange =
    botResponse === lastAnswer?.content && later.length === 0 && (userMessage ?? asked) === asked;
  if (lastAnswer && (botResponse === undefined || repeatsLastExchange)) {
    return { earlier: withQuestion(before), response: lastAnswer, later };
  }
  const earlier = withQuestion(conversation);
  if (botResponse === undefined) return { earlier, later: [] };
  if (earlier.at(-1)?.role === 'assistant') {
    throw invalidInput(
      'botResponse differs from the assistant turn that ends conversation, so it is unclear which to judge. Leave one out, or add the userMessage that botResponse answers.',
    );
  }
  return { earlier, response: { role: 'assistant', content: botResponse }, later: [] };
}
