import { type Fields, fieldsIn } from '../engine/input/messages/message.js';
import { readPlainCall } from '../engine/input/messages/tool-calls.js';
import { tryParseJson } from '../providers/try-parse-json.js';

/** The field that tells each part of a `ModelMessage` from another SDK's part of that type. */
const partFields: Record<string, string> = {
  text: 'text',
  reasoning: 'text',
  'reasoning-file': 'data',
  custom: 'kind',
  image: 'image',
  file: 'mediaType',
  'tool-call': 'input',
  'tool-result': 'output',
  'tool-approval-request': 'approvalId',
  'tool-approval-response': 'approvalId',
};
const foreignFields = ['parts', 'tool_calls', 'toolInvocations', 'function_call', 'refusal', 'audio'];

/** Whether an AI SDK agent can take a message as it is, apart from its plain `toolCalls`. */
export function isModelMessage(given: unknown): boolean {
  const message = fieldsIn(given);
  const { role, content } = message;
  if (!['system', 'user', 'assistant', 'tool'].includes(String(role))) return false;
  if (foreignFields.some((field) => message[field])) return false;
  if (!Array.isArray(content)) return typeof content === 'string' && role !== 'tool';
  const isModelPart = (part: Fields): boolean => (partFields[String(part.type)] ?? '') in part;
  return role !== 'system' && content.map(fieldsIn).every(isModelPart);
}

/** Messages in the AI SDK's form, where plain calls and results are messages of their own. `first` numbers their ids. */
export function toModelMessages(messages: readonly unknown[], first: number): object[] {
  return messages.map(fieldsIn).flatMap(({ toolCalls, ...message }, place) => {
    const calls = ((toolCalls ?? []) as unknown[])
      .flatMap((given) => readPlainCall(given, 'toolCalls'))
      .filter(({ state }) => state === 'ended')
      .flatMap(({ call: { name: toolName, input = {}, output = null, error } }, index) => {
        const call = { toolCallId: `history-${first + place}-${index}`, toolName };
        const result =
          error === undefined ? { type: 'json', value: output } : { type: 'error-text', value: error };
        return [
          { role: 'assistant', content: [{ type: 'tool-call', ...call, input: parsedInput(input) }] },
          { role: 'tool', content: [{ type: 'tool-result', ...call, output: result }] },
        ];
      });
    return message.content === '' ? calls : [...calls, message];
  });
}

/** OpenAI gives arguments as JSON text, which a provider would encode a second time. */
function parsedInput(input: unknown): unknown {
  return typeof input === 'string' ? (tryParseJson(input) ?? input) : input;
}
