import { invalidInput } from '../../records/errors.js';
import { exchangeOf } from '../../records/exchange.js';
import type { RecordedInput } from '../../records/input.js';

/** Refuses a `userMessage` that nothing answers, since an older reply in the conversation would pass in its place. */
export function assertAnswered(input: RecordedInput): void {
  const { conversation, botResponse, userMessage } = input;
  if (!conversation || botResponse !== undefined || userMessage === undefined) return;
  const { response } = exchangeOf(input);
  if (!response) return;
  const asked = conversation
    .slice(0, conversation.lastIndexOf(response))
    .filter(({ role }) => role === 'user');
  if (asked.length > 0 && !asked.some(({ content }) => content === userMessage)) {
    throw invalidInput(
      'Nothing in conversation answers userMessage. Pass its answer as botResponse, or leave userMessage out to judge the last assistant turn.',
    );
  }
}
