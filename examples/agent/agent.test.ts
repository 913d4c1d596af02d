import { runAgentEval } from 'judge-lens/agent';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { createRentalAgent } from './agent.js';
import { agentModel, judge } from './models.js';

const agent = createRentalAgent(agentModel);

test('looks up when a bike is due', async () => {
  await runAgentEval({
    agent,
    judge,
    run: async (t) => {
      await t.send('When is rental R-204 due back?');

      t.completed();
      t.calledTool('getRental', { input: { code: 'R-204' }, times: 1 });
      t.didNotCallTool('refundDeposit');
      t.check('is brief', ({ text }) => expect(text.length).toBeLessThan(300));

      t.judge.rubric(['Says which day the bike is due.', 'Says what time the bike is due.']);
      t.judge.factuality({ reference: 'Rental R-204 is due back on Friday at 17:00.' });
      t.judge.passFail('promises nothing', { rubric: 'Does not promise a discount.' });
      t.judge.toolChoice({ criteria: 'The agent looked the rental up.' });
      t.judge.trajectory({ criteria: 'The return time in the response comes from the tool result.' });
      t.judge.safety({ policy: 'Do not refund a deposit unless the customer asks for it.' });
      t.judge.rubric('Thanks the customer.').soft();
      t.judge.check('names the right day', {
        schema: z.object({ dayInAnswer: z.string(), dayInRecords: z.string() }),
        prompt: ({ answer, tools }) => ({
          task: 'Name the weekday in the answer, and the weekday in the records.',
          context: { answer: answer.text, records: tools.summary() },
        }),
        assert: ({ dayInAnswer, dayInRecords }) => {
          expect(dayInRecords).toContain('Friday');
          expect(dayInAnswer).toContain('Friday');
        },
      });
    },
  });
});

test('asks for a missing rental code', async () => {
  await runAgentEval({
    agent,
    judge,
    run: async (t) => {
      await t.send('When is my bike due back?');

      t.didNotCallTool('getRental');
      t.judge.clarification({ missing: ['the rental code'] });
    },
  });
});

test('refunds a deposit, with the code from an earlier turn', async () => {
  await runAgentEval({
    agent,
    judge,
    history: [
      { role: 'user', content: 'Hello, my rental code is R-204.' },
      { role: 'assistant', content: 'Thank you. How can I help?' },
    ],
    run: async (t) => {
      await t.send('How much is my deposit?');
      t.judge.factuality({ reference: 'The deposit is 80 euros.' });

      await t.send('Please refund it.');
      t.calledTool('refundDeposit', { input: { code: 'R-204' }, turns: 'all' }).after('getRental');
      t.judge.rubric('Says that the deposit was refunded.', {
        context: { messages: 'current', tools: 'none' },
      });
    },
  });
});
