import { calls, failureOf, mockJudge, oneTurn, says, scriptedAgent } from './support.js';
import { generateText, stepCountIs } from 'ai';
import { expect, test } from 'vitest';
import { type AgentMessage, type JudgeContext, runAgentEval } from '../../src/agent/index.js';

const materialOf = (prompt = '') => /<(material-\w+)>\n([^]*)\n<\/\1>/.exec(prompt)![2]!.split('\n');

test('the whole reply is judged, with every call in order, failed and repeated ones too', async () => {
  const judge = mockJudge();
  const agent = scriptedAgent(
    [says('One moment'), calls('holdSeat', { seat: '1A' })],
    [calls('holdSeat', { seat: '2B' }), calls('holdSeat', { seat: '2B' })],
    [says('Seat 2B is yours.')],
  );
  await oneTurn((t) => t.judge.trajectory(), { agent, judge });
  const held = ['Tool call: holdSeat {"seat":"2B"}', 'Tool result: {"held":"2B"}'];
  expect(materialOf(judge.prompts[0])).toEqual([
    'User: Where does it leave from?',
    'Response: One moment',
    'Tool call: holdSeat {"seat":"1A"}',
    expect.stringMatching(/^Tool error: .*1A is taken$/),
    ...held,
    ...held,
    'Response: Seat 2B is yours.',
  ]);
});

test('a function that returns the result of generateText keeps the calls of every step', async () => {
  const { model, tools } = scriptedAgent([calls('getFare')], [says('41 euros.')]);
  const { transcript } = await oneTurn((t) => t.calledTool('getFare'), {
    agent: (messages) => generateText({ model, tools, messages, stopWhen: stepCountIs(3) }),
  });
  expect(transcript.at(-1)).toMatchObject({ content: '41 euros.', toolCalls: [{ output: { fare: 41 } }] });
});

test.each<[JudgeContext | undefined, string]>([
  [undefined, 'q1 t1 a1 q2 t2 a2 q3 t3 a3'],
  [{ messages: 'current' }, 't1 t2 q3 t3 a3'],
  [{ tools: 'none' }, 'q1 a1 q2 a2 q3 a3'],
  [{ messages: { last: 2 }, tools: 'current' }, 'q2 a2 q3 t3 a3'],
  [{ messages: 'none', tools: { last: 2 } }, 't2 t3 a3'],
  [{ messages: 'none', tools: 'none' }, 'a3'],
  [{ messages: { last: 9 }, tools: 'none' }, 'q1 a1 q2 a2 q3 a3'],
])('context %j shows %s', async (context, shown) => {
  const judge = mockJudge();
  const agent = (messages: AgentMessage[]) => {
    const turn = messages.at(-1)!.content.slice(1);
    return { text: `a${turn}`, toolCalls: [{ name: `t${turn}` }, { name: 't0', pending: true }] };
  };
  await runAgentEval({
    agent,
    judge,
    history: [
      { role: 'user', content: 'q1' },
      { role: 'assistant', content: 'a1', toolCalls: [{ name: 't1' }] },
    ],
    run: async (t) => {
      await t.send('q2');
      await t.send('q3');
      t.judge.rubric('Helps', { context });
      await t.send('q4');
    },
  });
  expect(
    materialOf(judge.prompts[0])
      .join(' ')
      .match(/\b[qta]\d\b/g)!
      .join(' '),
  ).toBe(shown);
});

test('a booking code from turn one reaches the agent and the judge, from either form of history', async () => {
  const call = { toolCallId: 'old', toolName: 'getFare' };
  const asParts = [
    { role: 'assistant', content: [{ type: 'tool-call', ...call, input: {} }] },
    {
      role: 'tool',
      content: [{ type: 'tool-result', ...call, output: { type: 'json', value: { fare: 17 } } }],
    },
    { role: 'assistant', content: [{ type: 'text', text: 'Noted.' }] },
  ];
  const asPlain = [
    {
      role: 'assistant',
      content: 'Noted.',
      toolCalls: [{ name: 'getFare', input: {}, output: { fare: 17 } }],
    },
  ];
  for (const [index, answer] of [asParts, asPlain].entries()) {
    const judge = mockJudge({ modelId: `judge-${index}` });
    const agent = scriptedAgent([says('Your code is KX41.')]);
    await oneTurn(
      (t) => {
        t.didNotCallTool('getFare', { turns: 'all' });
        t.judge.rubric('Repeats the code');
      },
      { agent, judge, history: [{ role: 'user', content: 'My code is KX41.' }, ...answer] },
    );
    expect(materialOf(judge.prompts[0]).slice(0, 4)).toEqual([
      'User: My code is KX41.',
      'Tool call: getFare {}',
      'Tool result: {"fare":17}',
      'Assistant: Noted.',
    ]);
    expect(JSON.stringify(agent.model.doGenerateCalls[0]!.prompt)).toMatch(
      /KX41.*tool-call.*"fare":17.*Noted/,
    );
  }
});

test.each([
  ['approve', 'Tool result: trip cancelled'],
  ['deny', 'Tool error: Denied, so not run.'],
] as const)('a pending call is left out until %s resumes it', async (decision, result) => {
  const judge = mockJudge();
  const agent = scriptedAgent([says('This needs your approval.'), calls('cancelTrip')], [says('Done.')]);
  const { report } = await failureOf(
    oneTurn(
      async (t) => {
        t.completed();
        t.calledTool('cancelTrip', { status: 'pending' });
        t.judge.rubric('Waits');
        await t[decision]();
        t.completed();
        t.calledTool('cancelTrip', { times: 1, turns: 'all' });
        t.judge.rubric('Finishes');
      },
      { agent, judge },
    ),
  );
  expect(report.deterministic.map(({ outcome }) => outcome)).toEqual(['fail', 'pass', 'pass', 'pass']);
  expect(judge.prompts.find((prompt) => prompt.includes('Waits'))).not.toContain('cancelTrip');
  expect(materialOf(judge.prompts.find((prompt) => prompt.includes('Finishes'))).slice(-3)).toEqual([
    'Tool call: cancelTrip {}',
    result,
    'Response: Done.',
  ]);
});
