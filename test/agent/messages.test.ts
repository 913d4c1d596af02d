import { calls, failureOf, mockJudge, oneTurn, says, scriptedAgent } from './support.js';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { type JudgeContext, runAgentEval } from '../../src/agent/index.js';
import { exchanges, wholeResponses } from '../engine/sdk-messages.js';

const replyLines =
  'Response: It is free.\nTool call: getFare {"seat":4}\nTool result: {"fare":20}\nResponse: Anything else?';
const hello = { role: 'assistant', content: 'Hello' };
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

  test('for t.check and t.send, which also have its last message', async () => {
    const running = runAgentEval({
      agent: agent(),
      run: async (t) => {
        expect(await t.send('Cost?')).toMatchObject({
          text: 'It is free.\n\nAnything else?',
          finalText: 'Anything else?',
        });
        t.check((turn) => !turn.text.includes('free'));
      },
    });
    expect((await failureOf(running)).message).toContain('returned false');
  });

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

test.each([{ role: 'assistant' }, wholeResponses['OpenAI Responses']])(
  "an agent's own text and toolCalls are read beside %j",
  async (fields) => {
    const agent = () => ({ ...(fields as object), text: 'Done.', toolCalls: [{ name: 'refund' }] });
    const { transcript } = await oneTurn((t) => t.calledTool('refund'), { agent });
    expect(transcript.at(-1)?.content).toBe('Done.');
  },
);

test('a file that the agent sent meets no ban unread', async () => {
  const agent = scriptedAgent([{ type: 'file', mediaType: 'image/png', data: 'AAAA' } as never]);
  await expect(oneTurn((t) => t.judge.safety({ policy: 'No logos' }), { agent })).rejects.toThrow(
    /cannot read/,
  );
});

test.each<[string, string, (reason: string) => object]>([
  ['stop', 'length', (finish_reason) => ({ choices: [{ message: hello, finish_reason }] })],
  ['end_turn', 'max_tokens', (stop_reason) => ({ ...hello, stop_reason })],
  ['end_turn', 'guardrail_intervened', (stopReason) => ({ output: { message: hello }, stopReason })],
  [
    'STOP',
    'MAX_TOKENS',
    (finishReason) => ({ candidates: [{ content: { parts: [{ text: 'Hello' }] }, finishReason }] }),
  ],
  ['completed', 'incomplete', (status) => ({ object: 'response', output: [hello], status })],
  ['stop', 'length', (done_reason) => ({ done: true, message: hello, done_reason })],
  [
    'stop',
    'length',
    (finish_reason) => [{ type: 'ai', content: 'Hello', response_metadata: { finish_reason } }],
  ],
])('a turn that ends with %s is completed, and with %s is not', async (natural, early, reply) => {
  await oneTurn((t) => t.completed(), { agent: () => reply(natural) });
  await expect(oneTurn((t) => t.completed(), { agent: () => reply(early) })).rejects.toThrow(`"${early}"`);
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
