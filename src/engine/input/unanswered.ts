import { invalidInput } from '../../records/errors.js';
import { exchangeOf } from '../../records/exchange.js';
import type { RecordedInput, Turn } from '../../records/input.js';

/** Refuses a `userMessage` that nothing answers, since an older reply in the conversation would pass in its place. */
export function assertAnswered(input: RecordedInput): void {
  const { conversation, botResponse, userMessage } = input;
  if (!conversation || botResponse !== undefined || userMessage === undefined) return;
  const { response, later } = exchangeOf(input);
  if (!response) return;
  const asked = conversation
    .slice(0, conversation.length - later.length)
    .filter(({ role }) => role === 'user');
  const isTheMessage = ({ role, content }: Turn): boolean => role === 'user' && content === userMessage;
  if (later.some(isTheMessage) || (asked.length > 0 && !asked.some(isTheMessage))) {
    throw invalidInput(
      'Nothing in conversation answers userMessage. Pass its answer as botResponse, or leave userMessage out to judge the last reply.',
    );
  }
}
