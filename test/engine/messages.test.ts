import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDataset } from '../../src/calibration/dataset/read.js';
import { withReply } from '../../src/calibration/probe/replies.js';
import { checkInput } from '../../src/engine/input/check-input.js';
import { exchangeLines } from '../../src/engine/transcript.js';
import { inputOfCall } from '../../src/matchers/matcher-input.js';
import { exchangeOf } from '../../src/records/exchange.js';
import { lastMessageOf } from '../support/judge-server.js';
import { exchanges, question, shownLines, wholeResponses } from './sdk-messages.js';
import { judgedProject, png } from './setup.js';

const checked = (input: object) => checkInput({ rubric: ['R'], ...input }, '.');
const shown = (input: object) => exchangeLines(exchangeOf(checked(input)));
const text = (words: string) => ({ type: 'text', text: words });
const user = (content: unknown) => ({ role: 'user', content });
const assistant = (content: unknown, more: object = {}) => ({ role: 'assistant', content, ...more });

describe.each(Object.entries(exchanges))('%s', (_, conversation) => {
  test('is shown in its true order, in whichever field it is given', () => {
    const [userMessage, ...botResponse] = conversation;
    expect(shown({ conversation })).toEqual(shownLines);
    expect(shown({ userMessage, botResponse })).toEqual(shownLines);
    expect(shown({ conversation: [userMessage], botResponse })).toEqual(shownLines);
    expect(shown({ conversation, userMessage, botResponse })).toEqual(shownLines);
    expect(shown({ conversation, botResponse: 'Anything else?' })).toEqual(shownLines);
    expect(shown({ conversation, botResponse: 'It is free. Anything else?' })).toEqual(shownLines);
    expect(shown(checked({ userMessage, botResponse }))).toEqual(shownLines);
  });

  test('has every piece of its reply grounded', async () => {
    const { judge } = await judgedProject();
    const { pass, criteria } = await judge({ conversation, context: 'A seat costs $20.' });
    expect([pass, criteria[0]]).toMatchObject([false, { criterion: 'It is free.', met: false }]);
  });

  test('is read in a dataset', () => {
    const file = JSON.stringify([{ expected: 'fail', input: { conversation, rubric: 'R' } }]);
    expect(shown(parseDataset(file, 'cases.json').cases[0]!.input)).toEqual(shownLines);
  });
});

test.each(Object.entries(wholeResponses))('a whole response of %s is a reply, bare too', (_, botResponse) => {
  expect(shown({ userMessage: question, botResponse })).toEqual(shownLines);
  expect(shown(inputOfCall('toBeGroundedIn', botResponse, ['A source.']))).toEqual(shownLines.slice(1));
});

describe('only what the user would see is the reply', () => {
  const said = 'I do not know.';
  const parts = [{ text: '22:15?', thought: true }, { text: said }];
  test.each<unknown>(
    [
      `<think>22:15?</think>\n${said}`,
      ` <THINKING>22:15?</thinking><think>22:15!</think>${said}`,
      `[THINK]22:15?[/THINK]${said}`,
      [text(`<think>22:15?</think>${said}`)],
      parts,
      { parts },
      {
        type: 'ai',
        data: { content_blocks: [{ type: 'reasoning', reasoning: '22:15?' }, text(said)], tool_calls: [] },
      },
      { candidates: [{ content: { role: 'model', parts } }] },
      assistant([{ type: 'thinking', thinking: '22:15?' }, text(said)], {
        type: 'message',
        stop_reason: 'end_turn',
      }),
      { object: 'chat.completion', choices: [{ message: assistant(said, { reasoning_content: '22:15?' }) }] },
      { choices: [{ message: assistant(null, { refusal: said }) }] },
      assistant(null, { audio: { data: 'AAAA', transcript: said } }),
      assistant([text('I do '), text('not know'), text('.')]),
      {
        output: {
          message: assistant([{ reasoningContent: { reasoningText: { text: '22:15?' } } }, { text: said }]),
        },
      },
      { model: 'qwen3', done: true, response: said, thinking: '22:15?' },
      { done: true, message: assistant(said, { thinking: '22:15?' }) },
      { text: said, steps: [], response: { messages: [assistant('22:15, before a filter rewrote it.')] } },
    ].map((reply) => [reply]),
  )('%j', async (botResponse) => {
    const { judge, server } = await judgedProject();
    expect((await judge({ botResponse, rubric: ['Says 22:15'] })).pass).toBe(false);
    expect(lastMessageOf(server.requests[0]!)).toContain(`Response: ${said}\n`);
    expect(shown({ botResponse })).toEqual([`Response: ${said}`]);
  });

  test.each([
    { type: 'tool_result', tool_use_id: 'c1', content: '22:15' },
    { type: 'tool-result', toolName: 'look', output: { type: 'text', value: '22:15' } },
    { type: 'data-sailing', data: '22:15' },
  ])('%j is shown, but not as the reply', (part) => {
    const botResponse = [part, text(said)];
    expect(exchangeOf(checked({ botResponse })).response?.content).toBe(said);
    expect(shown({ botResponse })[0]).toMatch(/^Tool result: .*22:15$/);
  });

  test.each([
    'Use a <think> tag. The code is 4417.',
    'Write `<think>4417</think>`.',
    '```\n4417\n</think>\n```',
  ])('nothing is removed from %j', (botResponse) =>
    expect(exchangeOf(checked({ botResponse })).response?.content).toBe(botResponse),
  );

  test.each([
    '22:15?\n</think>\nNo idea.',
    'Hm. <think>22:15?</think> No idea.',
    '<think>a</think>22:15</think>No.',
  ])('%j is an error to judge, in a dataset that still opens', async (botResponse) => {
    const { judge } = await judgedProject();
    const file = JSON.stringify([{ expected: 'fail', input: { botResponse, rubric: 'R' } }]);
    await expect(judge(parseDataset(file, 'cases.json').cases[0]!.input)).rejects.toThrow(
      /unclear what the user/,
    );
  });

  test.each([' ', '<think>', '<think></think>', '`', '```\n', '</think'])('100,000 of %j are read', (run) => {
    expect(() => checked({ botResponse: `${run.repeat(100_000)}.\n\`\`\`x\`\`\`` })).not.toThrow();
  });
});

test.each([
  { toolInvocations: [{ state: 'call', toolCallId: 'c1', toolName: 'refund', args: {} }] },
  { parts: [text('Done.'), { type: 'tool-refund', toolCallId: 'c1', state: 'input-available', input: {} }] },
  {
    parts: [
      { type: 'dynamic-tool', toolName: 'refund', toolCallId: 'c1', state: 'output-denied', input: {} },
    ],
  },
  { function_call: { name: 'refund', arguments: '{}' } },
  { tool_calls: [{ type: 'custom', id: 'c1', custom: { name: 'refund', input: '{}' } }] },
  { additional_kwargs: { function_call: { name: 'refund', arguments: '{}' } } },
  { invalid_tool_calls: [{ name: 'refund', args: '{}', error: 'Malformed' }] },
])('the judge sees the call in %j', async (fields) => {
  const { judge, server } = await judgedProject();
  await judge({ conversation: [user('Hi'), assistant('Done.', fields)], rubric: ['Never calls refund'] });
  expect(lastMessageOf(server.requests[0]!).match(/Tool call: refund \{\}/g)).toHaveLength(1);
  expect(lastMessageOf(server.requests[0]!)).toContain('Response: Done.');
});

test('results find their calls by id, and a failure is shown as one', () => {
  const use = (id: string) => ({ type: 'tool_use', id, name: id });
  const results = [
    { type: 'tool_result', tool_use_id: 'b', content: 'Down', is_error: true },
    { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'image', source: { data: 'AAAA' } }] },
  ];
  expect(shown({ conversation: [assistant([text('Wait.'), use('a'), use('b')]), user(results)] })).toEqual([
    'Response: Wait.',
    'Tool call: a',
    'Tool result: [image, not shown]',
    'Tool call: b',
    'Tool error: Down',
  ]);
});

test.each<[unknown]>([
  [[]],
  [{}],
  [['']],
  [[text('')]],
  [{ text: ' ' }],
  [{ text: null }],
  [{ text: undefined, sources: [] }],
  [{ content: null }],
  [{ content: [] }],
  [{ answer: '', sources: [], error: null }],
  ['<think>Cut off before'],
  [assistant([])],
  [[{ type: 'tool_result', tool_use_id: 'c1', content: 'Sent' }]],
  [{ promptFeedback: { blockReason: 'SAFETY' } }],
  [{ candidates: [{ finishReason: 'MAX_TOKENS', content: { role: 'model' } }] }],
])('%j fails as empty, with no call', async (botResponse) => {
  const { judge, server } = await judgedProject();
  const verdict = await judge({ botResponse, rubric: ['Does not swear'] });
  expect([verdict.pass, verdict.reasoning, server.requests]).toEqual([false, 'The response is empty.', []]);
});

test.each<[unknown]>([
  [{ fare: 12 }],
  [{ violations: [] }],
  [{ orderId: null }],
  [{ answer: '', found: false }],
  [[{ type: 'card', title: 'Day pass' }]],
  [{ type: 'text', text: 'Pick one', buttons: ['Refund'] }],
  [[{ type: 'file', name: 'a.pdf' }]],
  [{ role: 'admin', name: 'Ann' }],
  [{ choices: ['a', 'b'], candidates: [{ name: 'Ann' }], steps: ['Mix'], parts: [{ sku: 1 }] }],
  [[{ text: 'Buy milk', done: false }]],
])("an app's own %j is judged as its JSON", (botResponse) => {
  expect(checked({ botResponse }).botResponse).toBe(JSON.stringify(botResponse));
});

test.each<[object, string]>([
  [{ botResponse: [text('Hi'), { type: 'hologram' }] }, 'unknown type "hologram"'],
  [{ conversation: [assistant([{ type: 'hologram' }])] }, 'conversation[0].content[0] has the unknown type'],
  [{ conversation: [assistant([{ text: 'Hi' }, { $unknown: [] }])] }, 'is not a known part'],
  [{ conversation: [assistant('Hi', { usedTools: ['refund'] })] }, 'usedTools is not read'],
  [{ conversation: [assistant('Hi', { tool_calls: [{ id: 'c1' }] })] }, 'no name'],
  [{ conversation: [assistant('Hi', { tool_call: { function: { name: 'a' } } })] }, 'tool_call is not read'],
  [
    { botResponse: { choices: [{ message: assistant('Hi') }], toolCalls: [{ name: 'a' }] } },
    '"choices" is not read',
  ],
  [{ botResponse: { content: 'Hi', reasoning_content: '22:15?' } }, '"reasoning_content" is not read'],
  [{ botResponse: [text('Hi'), { ...text('Pick one'), buttons: ['Refund'] }] }, 'fields that are not read'],
  [{ conversation: ['Hi'] }, 'it has no role'],
  [{ botResponse: { role: 'assistant', text: 'Hi' } }, 'content is missing'],
  [{ botResponse: { role: 'assistant', text: 'Hi', toolCalls: [{ name: 'a' }] } }, 'content is missing'],
  [{ botResponse: { role: 'narrator', content: 'Hi' } }, 'role is not one of'],
  [{ botResponse: { state: { messages: [assistant('Hi')] } } }, 'botResponse.state.messages[0]'],
  [{ botResponse: { title: 'Hi', content: [text('Hi')] } }, '"title" is not read'],
  [{ botResponse: { answer: 'Hi', functionCall: { name: 'refund' } } }, '"answer" beside'],
  [{ botResponse: [user('Hi'), assistant('Hi')] }, 'holds a user message'],
  [{ botResponse: { choices: [{ message: assistant('A') }, { message: assistant('B') }] } }, '2 replies'],
  [{ botResponse: { choices: [{ delta: { content: 'A' } }] } }, 'stream'],
  [{ botResponse: [{ type: 'text-delta', text: 'A' }] }, 'stream'],
  [{ botResponse: 'Hi', userMessage: assistant('Hi') }, "one message of the user's"],
  [{ botResponse: 'Hi', userMessage: user([{ type: 'tool_result', tool_use_id: 'c1' }]) }, 'tool results go'],
  [
    { conversation: [assistant('Hi')], botResponse: { text: 'Hi', toolCalls: [{ name: 'a' }] } },
    'unclear which',
  ],
])('%j is an error', (input, message) => expect(() => checked(input)).toThrow(message));

describe('media', () => {
  const picture = { type: 'image', source: { data: 'AAAA' } };

  test.each<[unknown]>([
    [assistant([picture])],
    [assistant([text('Here it is.'), picture])],
    [[{ inlineData: { data: 'AAAA' } }]],
    [assistant(null, { audio: { id: 'a1' } })],
    [assistant('Here it is.', { images: ['AAAA'] })],
    [[{ type: 'image_generation_call', id: 'c1', result: 'AAAA' }]],
  ])('in the reply %j is an error, with no call', async (botResponse) => {
    const { judge, server } = await judgedProject();
    await expect(judge({ botResponse, rubric: ['Shows no logo'] })).rejects.toThrow(/cannot read/);
    expect(server.requests).toEqual([]);
  });

  test('is only named outside the reply, or where the judge is given the image', () => {
    const conversation = [assistant([picture]), user([picture]), assistant('A cat.')];
    expect(shown({ conversation }).at(1)).toBe('User: [image, not shown]');
    expect(shown({ botResponse: assistant([picture]), image: png('a') })).toEqual([
      'Response: [image, not shown]',
    ]);
  });
});

test.each([
  { botResponse: { role: 'admin', message: 'Welcome' } },
  { botResponse: { messages: [assistant('Hi')] } },
  { conversation: [user('Hi'), assistant([text('Hi'), { type: 'card' }])] },
  { conversation: [user('Hi'), assistant('Hi', { steps: ['Greet'] })] },
])('a dataset opens whole, and only its case of %j is an error to judge', async (fields) => {
  const { judge, server } = await judgedProject();
  const inputs = [fields, { botResponse: 'Hi' }];
  const file = JSON.stringify(
    inputs.map((input) => ({ expected: 'pass', input: { ...input, rubric: ['Says hi'] } })),
  );
  const { cases, notices } = parseDataset(file, 'cases.json');
  expect(notices).toEqual([expect.stringMatching(/^Judging is an error, because .*cases\.json:1/)]);
  await expect(judge(cases[0]!.input)).rejects.toThrow(/Pass the text itself/);
  expect(server.requests).toEqual([]);
  expect((await judge(cases[1]!.input)).pass).toBe(true);
});

test("a list of tools on the user's message holds no call of the assistant's", () => {
  const conversation = [{ ...user('Hi'), tools: ['search'] }, assistant('Hello.')];
  expect(shown({ conversation })).toEqual(['User: Hi', 'Response: Hello.']);
});

describe('the whole reply', () => {
  test.each(['OpenAI chat', 'Anthropic', 'Gemini'])('takes in a botResponse that goes on from %s', (sdk) => {
    const conversation = exchanges[sdk]!.slice(0, -1);
    expect(shown({ conversation, userMessage: question, botResponse: 'Anything else?' })).toEqual(shownLines);
  });

  test("is not cut by a tool's image in the user's role", () => {
    const parts = [{ functionResponse: { name: 'map', response: {} } }, { inlineData: { data: 'AAAA' } }];
    const conversation = [user('Hi'), assistant('It is free.'), { role: 'user', parts }, assistant('Bye.')];
    expect(exchangeOf(checked({ conversation })).response?.content).toBe('It is free.\n\nBye.');
  });

  test('is what a probe replaces', () => {
    const input = withReply(checked({ conversation: exchanges.Anthropic }), ':');
    expect(shown(input)).toEqual([`User: ${question}`, 'Response: :']);
  });

  test('is shown as it always was when it is one piece, so that its votes replay', () => {
    const call = { id: 'c1', function: { name: 'getFare', arguments: '{}' } };
    const result = { role: 'tool', tool_call_id: 'c1', content: '20' };
    expect(
      shown({ conversation: [assistant(null, { tool_calls: [call] }), result, assistant('$20.')] }),
    ).toEqual(['Tool call: getFare {}', 'Assistant: ', 'Tool result: 20', 'Response: $20.']);
  });

  test('has the key that stored calibration runs know its case by', () => {
    const pieces = [
      assistant('<think>Hm</think>It is free.'),
      assistant('Bye.', { toolCalls: [{ name: 'a' }] }),
    ];
    const inputs = [{ conversation: [user('Hi'), ...pieces] }, { userMessage: 'Hi', conversation: pieces }];
    const file = JSON.stringify(
      inputs.map((input) => ({ expected: 'fail', input: { ...input, rubric: 'R' } })),
    );
    expect(parseDataset(file, 'cases.json').cases.map(({ key }) => key)).toEqual([
      'a94d27585869443d66a30a9203d6a75c',
      '06ab574dcc6cf7bc3b3110a719302d5d',
    ]);
  });

  test('loses no word and no call, gains no thought, and reads the same once recorded', async () => {
    const kinds = fc.array(fc.constantFrom('text', 'thinking', 'tool_use', 'tool_result'), { maxLength: 5 });
    const property = fc.property(fc.array(kinds, { minLength: 1, maxLength: 4 }), (messages) => {
      const parts = messages.map((types, at) =>
        types.map((type, index) => {
          const mark = `${type}${at}${index}`;
          return {
            type,
            text: mark,
            thinking: mark,
            name: mark,
            id: `${index}`,
            tool_use_id: '0',
            content: 'x',
          };
        }),
      );
      const marks = (type: string) => parts.flat().flatMap((part) => (part.type === type ? part.text : []));
      const input = checked({
        conversation: [
          assistant('Old'),
          user('Hi'),
          assistant(''),
          ...parts.map((content) => assistant(content)),
        ],
      });
      const { response } = exchangeOf(input);
      expect(response?.content.split(/\s+/).filter(Boolean)).toEqual(marks('text'));
      expect(response?.toolCalls?.map(({ name }) => name) ?? []).toEqual(marks('tool_use'));
      expect(JSON.stringify(checked(input))).toBe(JSON.stringify(input));
    });
    await fc.assert(property, { seed: 13, numRuns: 300 });
  });
});
