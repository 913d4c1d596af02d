import { generateId, type LanguageModelMiddleware } from 'ai';

type Call = Parameters<NonNullable<LanguageModelMiddleware['wrapGenerate']>>[0];
type Message = Call['params']['prompt'][number];

/** Earlier tool calls and results, as the plain chat that such a model can read. */
function asChat(message: Message): Message {
  if (message.role === 'system' || message.role === 'user') return message;
  const lines = message.content.flatMap((part) => {
    if (part.type === 'text') return JSON.stringify({ action: 'reply', input: { text: part.text } });
    if (part.type === 'tool-call') return JSON.stringify({ action: part.toolName, input: part.input });
    if (part.type !== 'tool-result' || !('value' in part.output)) return [];
    return `Result of ${part.toolName}: ${JSON.stringify(part.output.value)}\nReply now, if that is enough.`;
  });
  const content = [{ type: 'text' as const, text: lines.join('\n') }];
  return message.role === 'tool' ? { role: 'user', content } : { role: 'assistant', content };
}

const reply = {
  name: 'reply',
  description: 'Answers the customer, or asks them a question.',
  inputSchema: {
    type: 'object' as const,
    properties: { text: { type: 'string' as const } },
    required: ['text'],
  },
};

/**
 * Gives tools to a model whose chat template has none. The model picks each action and its input itself,
 * as JSON that the server holds to a schema, and the AI SDK sees ordinary tool calls.
 */
export const toolsAsJson: LanguageModelMiddleware = {
  specificationVersion: 'v3',
  async wrapGenerate({ model, params: { tools = [], toolChoice, prompt, ...params } }) {
    const actions = [...tools.filter((tool) => tool.type === 'function'), reply];
    const menu = actions.map(
      ({ name, description, inputSchema }) =>
        `- ${name}(${Object.keys(inputSchema.properties ?? {})}): ${description}`,
    );
    const howToAct = `\nWrite one action at a time, as {"action": …, "input": {…}}. The actions are:\n${menu.join('\n')}`;
    const result = await model.doGenerate({
      ...params,
      maxOutputTokens: 200,
      prompt: prompt.map((message) =>
        message.role === 'system' ? { ...message, content: message.content + howToAct } : asChat(message),
      ),
      responseFormat: {
        type: 'json',
        schema: {
          anyOf: actions.map(({ name, inputSchema }) => ({
            type: 'object',
            properties: { action: { const: name }, input: inputSchema },
            required: ['action', 'input'],
          })),
        },
      },
    });
    const { action, input } = JSON.parse(
      result.content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
    );
    if (action === reply.name) return { ...result, content: [{ type: 'text', text: input.text }] };
    return {
      ...result,
      content: [
        { type: 'tool-call', toolCallId: generateId(), toolName: action, input: JSON.stringify(input) },
      ],
      finishReason: { ...result.finishReason, unified: 'tool-calls' },
    };
  },
};
