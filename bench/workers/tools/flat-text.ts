import type { RecordedInput } from '../../../src/records/input.js';

// The peers take plain strings. These give them all the material that Judge Lens gets.

const lines = (texts: string | string[] | undefined): string => [texts ?? []].flat().join('\n');

/** The user's message, or every turn before the response. */
export function questionOf({ conversation, userMessage = '' }: RecordedInput): string {
  if (!conversation) return userMessage;
  return lines(conversation.slice(0, -1).map(({ role, content }) => `${role}: ${content}`));
}

export function responseOf({ conversation, botResponse }: RecordedInput): string {
  return botResponse ?? conversation?.at(-1)?.content ?? '';
}

export function exchangeTextOf(input: RecordedInput): string {
  const question = input.conversation ? questionOf(input) : `user: ${questionOf(input)}`;
  return `${question}\nassistant: ${responseOf(input)}`;
}

export function contextOf({ context }: RecordedInput): string {
  return lines(context);
}

export function rubricOf({ rubric, conversation }: RecordedInput): string {
  const requirements = [rubric ?? []].flat();
  if (requirements.length === 1 && !conversation) return lines(requirements);
  return lines([
    "The assistant's last reply meets all of these:",
    ...requirements.map((text) => `- ${text}`),
  ]);
}
