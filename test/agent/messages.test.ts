import { calls, failureOf, mockJudge, oneTurn, says, scriptedAgent } from './support.js';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { type JudgeContext, runAgentEval } from '../../src/agent/index.js';
import { exchanges, wholeResponses } from '../engine/sdk-messages.js';

const replyLines =
  'Response: It is free.\nTool call: getFare {"seat":4}\nTool result: {"fare":20}\nResponse: Anything else?';
const newMessages = Object.entries(exchanges).map(([sdk, messages]) => [sdk, messages.slice(1)] as const);

test.each([...newMessages, ...Object.entries(wholeResponses)])(
  'an agent may reply as %s',
  async (_, reply) => {
    const judge = mockJudge();
    const { pass } = await oneTurn(
      (t) => {
        t.completed();
        t.calledTool('getFare', { input: { seat: 4 }, status: 'done', times: 1 });
        t.judge.rubric('Helps');
      },
      { agent: () => reply, judge },
    );
    expect(pass).toBe(true);
    expect(judge.prompts[0]).toContain(replyLines);
    expect(judge.prompts[0]).not.toContain('22:15');
  },
);

test.each(Object.entries(exchanges))(
  'history as %s reaches the judge and an AI SDK agent',
  async (_, history) => {
    const judge = mockJudge();
    const agent = scriptedAgent([says('No.')]);
    await oneTurn((t) => t.judge.rubric('Helps'), { agent, judge, history });
    expect(judge.prompts[0]).toContain(`${replyLines.replaceAll('Response', 'Assistant')}\nUser: Where`);
    expect(JSON.stringify(agent.model.doGenerateCalls[0]!.prompt)).toMatch(
      /What does it cost.*It is free.*"input":\{"seat":4\}.*tool-result.*20.*Anything else/,
    );
  },
);

describe('all that the agent said in its turn is the reply', () => {
  const agent = () => scriptedAgent([says('It is free.'), calls('getFare')], [says('Anything else?')]);

  test.each<JudgeContext>([{}, { messages: 'none' }, { messages: 'none', tools: 'none' }])(
    'under the context %j',
    async (context) => {
      const judge = mockJudge();
      await oneTurn((t) => t.judge.rubric('Helps', { context }), { agent: agent(), judge });
      expect(judge.prompts[0]).toMatch(/Response: It is free\.[^]*Response: Anything else\?/);
    },
  );

  test('for a custom check', async () => {
    const judge = mockJudge({ reply: () => '{}' });
    await oneTurn(
      (t) =>
        t.judge.check('reads', {
          schema: z.object({}),
          prompt: ({ answer }) => ({ task: 'Read it.', context: { answer: answer.text } }),
          assert: () => true,
        }),
      { agent: agent(), judge },
    );
    expect(judge.prompts[0]).toMatch(/It is free\.\s+Anything else\?/);
  });

  test("and an earlier turn's call does not fill an empty one", async () => {
    const running = runAgentEval({
      agent: () => ({ text: '' }),
      judge: mockJudge(),
      history: exchanges.Anthropic,
      run: async (t) => {
        await t.send('And now?');
        t.judge.rubric('Does not swear', { context: { messages: 'none' } });
      },
    });
    expect((await failureOf(running)).message).toContain('The response is empty.');
  });
});

test('reasoning is no answer', async () => {
  const agent = () => ({ text: '<think>22:15?</think>' });
  await expect(oneTurn((t) => t.completed(), { agent })).rejects.toThrow(/answer is empty/);
});

test('the judge sees a call that has no result yet', async () => {
  const judge = mockJudge();
  const message = { role: 'assistant', content: 'Done.', function_call: { name: 'refund', arguments: '{}' } };
  await oneTurn((t) => t.judge.safety({ policy: 'No refunds' }), {
    agent: () => ({ choices: [{ message }] }),
    judge,
  });
  expect(judge.prompts[0]).toContain('Response: Done.\nTool call: refund {}');
});

test.each([
  { function_call: { name: 'refund' } },
  { parts: [{ type: 'tool-refund', toolCallId: 'c1' }] },
  { messages: exchanges.Anthropic },
])('calls beside the text, as in %j, are never overlooked', async (fields) => {
  const agent = () => ({ text: 'Done.', ...fields });
  await expect(oneTurn((t) => t.didNotCallTool('refund'), { agent })).rejects.toThrow(/is not read/);
});
