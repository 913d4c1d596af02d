import { invalidInput } from '../../records/errors.js';
import { exchangeOf } from '../../records/exchange.js';
import type { RecordedInput, Turn } from '../../records/input.js';

const farewell = /^(thanks?|thx|cheers|(good)?bye)$/;
const filler =
  /^(you|so|very|much|a|lot|many|ok(ay)?|great|perfect|good|got|it|that|thats|is|all|helps|for|the|your|help|and|now)$/;

/** Whether a turn leaves the bot something to answer. Only plain English thanks and goodbyes do not. */
function needsAnswer({ role, content }: Turn): boolean {
  if (role !== 'user') return role === 'tool';
  const words =
    content
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}]+|\?/gu) ?? ([] as string[]);
  return (
    !words.some((word) => farewell.test(word)) ||
    !words.every((word) => farewell.test(word) || filler.test(word))
  );
}

/** Refuses a conversation in which the bot never gave its last answer, since an older one would pass in its place. */
export function assertAnswered(input: RecordedInput): void {
  const { conversation, botResponse, userMessage } = input;
  if (!conversation || botResponse !== undefined) return;
  const { response, later } = exchangeOf(input);
  if (!response) return;
  const open = later.findLast(needsAnswer);
  if (open) {
    throw invalidInput(
      `conversation ends with a ${open.role === 'tool' ? 'tool result' : 'user message'} that the assistant never answered, so its reply is missing. To judge the earlier reply, end conversation at that reply.`,
    );
  }
  const asked = conversation
    .slice(0, conversation.lastIndexOf(response))
    .filter(({ role }) => role === 'user');
  if (
    userMessage !== undefined &&
    asked.length > 0 &&
    !asked.some(({ content }) => content === userMessage)
  ) {
    throw invalidInput(
      'userMessage is not in conversation, and nothing answers it. Pass its answer as botResponse, or leave userMessage out to judge the last assistant turn.',
    );
  }
}
