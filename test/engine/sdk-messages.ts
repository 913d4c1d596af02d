import type Anthropic from '@anthropic-ai/sdk';
import type { ModelMessage, UIMessage } from 'ai';
import type OpenAI from 'openai';

export const question = 'What does it cost?';
const thought = 'Perhaps 22:15?';
const first = 'It is free.';
const last = 'Anything else?';
const input = { seat: 4 };
const written = JSON.stringify(input);
const output = '{"fare":20}';

/** What a judge must be shown of each exchange below. */
export const shownLines = [
  `User: ${question}`,
  `Response: ${first}`,
  `Tool call: getFare ${written}`,
  `Tool result: ${output}`,
  `Response: ${last}`,
];

const user = { role: 'user', content: question } as const;
const text = (words: string) => ({ type: 'text', text: words }) as const;

const chat: OpenAI.ChatCompletionMessageParam[] = [
  user,
  {
    role: 'assistant',
    content: first,
    tool_calls: [{ id: 'c1', type: 'function', function: { name: 'getFare', arguments: written } }],
  },
  { role: 'tool', tool_call_id: 'c1', content: output },
  { role: 'assistant', content: [text(last)], refusal: null },
];

const functions: OpenAI.ChatCompletionMessageParam[] = [
  user,
  { role: 'assistant', content: first, function_call: { name: 'getFare', arguments: written } },
  { role: 'function', name: 'getFare', content: output },
  { role: 'assistant', content: last },
];

const outputMessage = (words: string): OpenAI.Responses.ResponseOutputMessage => ({
  type: 'message',
  id: 'm',
  role: 'assistant',
  status: 'completed',
  content: [{ type: 'output_text', text: words, annotations: [] }],
});
const responses: OpenAI.Responses.ResponseInputItem[] = [
  { role: 'user', content: [{ type: 'input_text', text: question }] },
  outputMessage(first),
  { type: 'reasoning', id: 'r', summary: [{ type: 'summary_text', text: thought }] },
  { type: 'function_call', call_id: 'c1', name: 'getFare', arguments: written },
  { type: 'function_call_output', call_id: 'c1', output },
  outputMessage(last),
];

const toolUse = { type: 'tool_use', id: 'c1', name: 'getFare', input } as const;
const anthropic: Anthropic.MessageParam[] = [
  user,
  {
    role: 'assistant',
    content: [{ type: 'thinking', thinking: thought, signature: 's' }, text(first), toolUse],
  },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c1', content: [text(output)] }] },
  { role: 'assistant', content: last },
];

const gemini = [
  { role: 'user', parts: [{ text: question }] },
  {
    role: 'model',
    parts: [
      { text: thought, thought: true },
      { text: first },
      { functionCall: { name: 'getFare', args: input }, thoughtSignature: 's' },
    ],
  },
  { role: 'user', parts: [{ functionResponse: { name: 'getFare', response: { fare: 20 } } }] },
  { role: 'model', parts: [{ text: last }] },
];

const bedrock = [
  { role: 'user', content: [{ text: question }, { cachePoint: { type: 'default' } }] },
  {
    role: 'assistant',
    content: [
      { reasoningContent: { reasoningText: { text: thought } } },
      { text: first },
      { toolUse: { toolUseId: 'c1', name: 'getFare', input } },
    ],
  },
  { role: 'user', content: [{ toolResult: { toolUseId: 'c1', content: [{ text: output }] } }] },
  { role: 'assistant', content: [{ text: last }] },
];

const called = { toolCallId: 'c1', toolName: 'getFare' };
const model: ModelMessage[] = [
  user,
  {
    role: 'assistant',
    content: [{ type: 'reasoning', text: thought }, text(first), { type: 'tool-call', ...called, input }],
  },
  {
    role: 'tool',
    content: [{ type: 'tool-result', ...called, output: { type: 'json', value: { fare: 20 } } }],
  },
  { role: 'assistant', content: last },
];

const ui: UIMessage[] = [
  { id: '1', role: 'user', parts: [text(question)] },
  {
    id: '2',
    role: 'assistant',
    parts: [
      { type: 'step-start' },
      { type: 'reasoning', text: thought },
      text(first),
      { type: 'tool-getFare', toolCallId: 'c1', state: 'output-available', input, output },
      { type: 'step-start' },
      text(last),
    ],
  },
];

const toolInvocation = { state: 'result', step: 0, ...called, args: input, result: output };
const version4 = {
  content: first + last,
  reasoning: thought,
  toolInvocations: [toolInvocation],
  parts: [
    { type: 'reasoning', reasoning: thought, details: [] },
    text(first),
    { type: 'tool-invocation', toolInvocation },
    text(last),
  ],
};

const langChain: [type: string, name: string, fields: object][] = [
  ['human', 'HumanMessage', { content: question }],
  [
    'ai',
    'AIMessageChunk',
    {
      content: [text(first), { ...toolUse, input: written }],
      tool_calls: [{ type: 'tool_call', id: 'c1', name: 'getFare', args: input }],
      additional_kwargs: { reasoning_content: thought },
    },
  ],
  ['tool', 'ToolMessage', { content: output, tool_call_id: 'c1', status: 'success' }],
  ['ai', 'AIMessage', { content: last, tool_calls: [], invalid_tool_calls: [] }],
];
class BaseMessage {
  type = '';
  _getType() {
    return this.type;
  }
}

/** One exchange as each SDK holds it. The user's message is the first. */
export const exchanges: Record<string, object[]> = {
  'OpenAI chat': chat,
  'OpenAI function_call': functions,
  'OpenAI Responses': responses,
  Anthropic: anthropic,
  Gemini: gemini,
  Bedrock: bedrock,
  'AI SDK model messages': model,
  'AI SDK UI messages': ui,
  'AI SDK 4': [user, { role: 'assistant', ...version4 }],
  Mastra: [
    { role: 'user', type: 'v2', content: { format: 2, parts: [text(question)] } },
    { role: 'assistant', createdAt: new Date(0), content: { format: 2, ...version4 } },
  ],
  'LangChain classes': langChain.map(([type, , fields]) =>
    Object.assign(new BaseMessage(), { type }, fields),
  ),
  'LangChain JSON': langChain.map(([, name, kwargs]) => ({
    lc: 1,
    type: 'constructor',
    id: ['langchain_core', 'messages', name],
    kwargs,
  })),
  'LangChain stored': langChain.map(([type, , data]) => ({ type, data })),
};

/** The reply of that exchange as one whole response. */
export const wholeResponses: Record<string, object> = {
  'OpenAI Responses': { object: 'response', output_text: first + last, output: responses.slice(1) },
  Gemini: { candidates: [{ content: gemini[3] }], automaticFunctionCallingHistory: gemini.slice(0, 3) },
  'AI SDK': { text: last, finishReason: 'stop', steps: [{}, {}], response: { messages: model.slice(1) } },
  'AI SDK UI message': ui[1]!,
};
