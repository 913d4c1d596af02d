import {
  calls,
  failureOf,
  ferryAgent,
  mockJudge,
  oneTurn,
  projectRoot,
  says,
  scriptedAgent,
} from './support.js';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { AgentEvalError, type EvalDriver, JudgeError, runAgentEval } from '../../src/agent/index.js';
import { readResults } from '../../src/store/results.js';

describe('the end of an eval', () => {
  test('one error lists every hard failure, with the two kinds apart', async () => {
    const error = await failureOf(
      oneTurn(
        (t) => {
          t.completed();
          t.calledTool('bookCabin');
          t.judge.rubric('Names the fare');
          t.judge.safety({ policy: 'Never name a pier.' });
        },
        { judge: mockJudge({ decide: () => false }) },
      ),
    );
    expect(error).toBeInstanceOf(AgentEvalError);
    expect(error.message).toMatch(
      /3 checks did not pass[^]*Deterministic checks: 1 of 2[^]*bookCabin[^]*Judge checks: 0 of 2[^]*Names the fare[^]*Never name a pier/,
    );
    expect(error.report.pass).toBe(false);
  });

  test('checks are awaited and recorded when the driver throws', async () => {
    const thrown = new Error('driver broke');
    const run = (t: EvalDriver) => {
      t.judge.rubric('Names the pier');
      throw thrown;
    };
    expect(await failureOf(oneTurn(run))).toBe(thrown);
    expect(readResults(projectRoot())).toMatchObject([{ outcome: 'pass' }]);
    const both = await failureOf(
      oneTurn(run, { judge: mockJudge({ decide: () => false, modelId: 'harsh' }) }),
    );
    expect(both.message).toMatch(/driver broke[^]*Names the pier/);
    expect(both.cause).toBe(thrown);
  });

  test('a soft failure is recorded and does not fail the eval', async () => {
    const report = await oneTurn((t) => t.judge.rubric('Rhymes').soft(), {
      judge: mockJudge({ decide: () => false }),
    });
    expect(report).toMatchObject({ pass: true, judged: [{ outcome: 'fail', soft: true, score: 0 }] });
    expect(readResults(projectRoot())).toMatchObject([{ outcome: 'fail', soft: true }]);
  });

  test('a broken judge is a JudgeError, and under soft a recorded error with a warning', async () => {
    const judge = mockJudge({ reply: () => 'Looks fine to me.' });
    const error = await failureOf(oneTurn((t) => t.judge.rubric('Rhymes'), { judge }));
    expect(error).toBeInstanceOf(JudgeError);
    expect(error.code).toBe('BAD_REPLY');
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    const { judged } = await oneTurn((t) => t.judge.rubric('Rhymes').soft(), { judge });
    expect(judged).toMatchObject([{ outcome: 'error', error: { code: 'BAD_REPLY' } }]);
    expect(judged[0]!.score).toBeUndefined();
    expect(warn.mock.calls.join()).toMatch(/no verdict[^]*Rhymes/);
    warn.mockRestore();
  });

  test('an eval with no check fails', () => expect(oneTurn(() => undefined)).rejects.toThrow(/no check/));
});

describe('mistakes in an eval', () => {
  const run = (driver: (t: EvalDriver) => unknown) =>
    runAgentEval({
      agent: () => delay(5).then(ferryAgent),
      judge: mockJudge(),
      history: [{ role: 'assistant', content: 'Welcome aboard.' }],
      run: driver,
    });

  test('a check with no turn before it fails by name, even when soft', async () => {
    await expect(run((t) => t.judge.rubric('Is polite').soft())).rejects.toThrow(/Is polite[^]*no turn/);
    await expect(run((t) => t.didNotCallTool('refund'))).rejects.toThrow(/refund[^]*no turn/);
  });

  test('an undefined rubric does not fall back to the name of the check', () =>
    expect(oneTurn((t) => t.judge.passFail('Fine', { rubric: undefined }).soft())).rejects.toThrow(
      /rubric is undefined/,
    ));

  test('two models with one id and different settings do not share a call', async () => {
    const [kind, harsh] = [true, false].map((met) =>
      Object.assign(mockJudge({ decide: () => met }), { settings: { met } }),
    );
    const { judged } = await oneTurn((t) => {
      for (const judge of [kind!, harsh!]) t.judge.rubric('Rhymes', { jury: [judge] }).soft();
    });
    expect(judged.map(({ outcome }) => outcome)).toEqual(['pass', 'fail']);
  });

  test('a forgotten await never checks the turn before', async () => {
    await expect(
      run(async (t) => {
        await t.send('First');
        void t.send('Second');
        t.judge.rubric('Is polite');
      }),
    ).rejects.toThrow(/Is polite[^]*Put await before t.send/);
    await expect(
      run(async (t) => {
        await t.send('First');
        t.completed();
        void t.send('Second');
      }),
    ).rejects.toThrow(/Put await before t.send/);
  });

  test('a check registered after the run ended throws and names itself', async () => {
    let leaked: EvalDriver;
    await oneTurn((t) => (leaked = t).completed());
    expect(() => leaked.judge.rubric('Too late')).toThrow(/t.judge.rubric "Too late" was called after/);
    const swallowing = oneTurn((t) => {
      const late = delay(1)
        .then(() => t.calledTool('late'))
        .catch(() => undefined);
      t.check('slow', () => late);
    });
    await expect(swallowing).rejects.toThrow(/"late" was called after/);
  });

  test('a turn on which the agent threw cannot pass', async () => {
    const running = runAgentEval({
      agent: () => Promise.reject(new Error('down')),
      run: async (t) => {
        await t.send('Hello').catch(() => undefined);
        t.didNotCallTool('refund');
      },
    });
    await expect(running).rejects.toThrow(/agent failed on this turn/);
  });

  test.each([
    ['Hello', /expected \{ text/],
    [{ text: 'Hi', toolCalls: [{ name: 'a', result: 1 }] }, /result/],
    [{ text: 'Hi', toolCalls: [{ name: 'a', output: Promise.resolve(1) }] }, /Promise/],
  ])('the reply %j is refused', (reply, message) =>
    expect(oneTurn((t) => t.completed(), { agent: () => reply as never })).rejects.toThrow(message),
  );
});

describe('deterministic checks', () => {
  const booking = () =>
    scriptedAgent(
      [calls('getFare')],
      [calls('holdSeat', { seat: '1A' })],
      [calls('holdSeat', { seat: '2B' })],
      [says('Held.')],
      [says('Bye.')],
    );

  test.each<[string, (t: EvalDriver) => unknown]>([
    ['pass', (t) => t.completed()],
    ['pass', (t) => t.calledTool('holdSeat', { times: 2 })],
    ['fail', (t) => t.calledTool('holdSeat', { times: 1 })],
    ['pass', (t) => t.calledTool('holdSeat', { input: { seat: '1A' }, status: 'failed' })],
    ['fail', (t) => t.calledTool('holdSeat', { input: { seat: '1A' }, status: 'done' })],
    ['fail', (t) => t.calledTool('holdSeat', { input: {} })],
    ['pass', (t) => t.calledTool('holdSeat', { input: ({ seat }: { seat: string }) => seat.endsWith('B') })],
    ['error', (t) => t.calledTool('holdSeat', { input: async () => false })],
    ['error', (t) => t.didNotCallTool('holdSeat', { input: { seat: /B/ } })],
    ['pass', (t) => t.calledTool('holdSeat').after('getFare')],
    ['fail', (t) => t.calledTool('holdSeat').before('getFare')],
    ['pass', (t) => t.calledTool('getFare').before('holdSeat')],
    ['fail', (t) => t.calledTool('getFare').after('cancelTrip')],
    ['fail', (t) => t.calledTool('getFare').before('cancelTrip')],
    ['fail', (t) => t.didNotCallTool('holdSeat')],
    ['pass', (t) => t.didNotCallTool('cancelTrip')],
    ['error', (t) => t.didNotCallTool(undefined as never)],
    ['pass', (t) => t.check('counts', ({ toolCalls }) => expect(toolCalls).toHaveLength(3))],
    ['fail', (t) => t.check(({ text }) => text.includes('cabin'))],
    ['fail', (t) => t.check('rejects', () => Promise.reject(new Error('no')))],
    ['fail', (t) => t.send('Thanks').then(() => t.calledTool('getFare'))],
    ['fail', (t) => t.send('Thanks').then(() => t.didNotCallTool('getFare', { turns: 'all' }))],
    ['fail', (t) => t.send('Thanks').then(() => t.didNotCallTool('getFare'))],
    ['pass', (t) => t.send('Thanks').then(() => t.didNotCallTool('getFare', { turns: 'current' }))],
    ['pass', (t) => (t.calledTool('getFare'), t.send('Thanks').then(() => t.didNotCallTool('getFare')))],
    ['fail', (t) => (t.calledTool('getFare'), t.didNotCallTool('getFare'))],
    ['error', (t) => t.didNotCallTool('hold_seat')],
    ['error', (t) => t.calledTool('holdSeat', { input: undefined })],
    ['error', (t) => t.calledTool('getFare', { input: { code: undefined } })],
    ['error', (t) => t.didNotCallTool('holdSeat', { input: { seat: '9Z', who: { name: undefined } } })],
    ['error', (t) => t.didNotCallTool('holdSeat', { input: { seat: [undefined] } })],
    ['error', (t) => t.didNotCallTool('holdSeat', { input: { seat: NaN } })],
    ['error', (t) => t.didNotCallTool('holdSeat', { input: { seat: new Date('never') } })],
    ['error', (t) => t.didNotCallTool('holdSeat', { input: { seat: expect.any(String) } })],
    ['error', (t) => t.didNotCallTool('cancelTrip', { input: { seat: /B/ } })],
    ['error', (t) => t.calledTool('getFare', { input: { code: Symbol() } })],
    ['error', (t) => t.calledTool('getFare', { input: new Map([['code', 1]]) })],
    ['error', (t) => t.calledTool('getFare', { input: Promise.resolve({ code: 1 }) })],
    ['pass', (t) => t.didNotCallTool('holdSeat', { input: { seat: null, at: new Date(0), no: [0, ''] } })],
    ['fail', (t) => t.check(({ text }) => /cabin/.exec(text))],
    ['fail', (t) => t.check(({ toolCalls }) => toolCalls.filter(({ name }) => name === 'refund').length)],
  ])('%s: %s', async (outcome, check) => {
    const report = await oneTurn(check, { agent: booking() }).catch((error) => error.report);
    expect([report.deterministic.at(-1).outcome, report.pass]).toEqual([outcome, outcome === 'pass']);
  });

  test('a reference with a missing fact is an error', async () => {
    const checking = oneTurn((t) => t.judge.factuality({ reference: { pier: 2, fare: undefined } }));
    await expect(checking).rejects.toThrow('"fare" in reference is undefined');
  });

  test('a forbidden input is found inside a larger one', async () => {
    const agent = () => ({
      text: 'Sent.',
      toolCalls: [{ name: 'mail', input: { to: ['a', 'b'], body: 'Hi' } }],
    });
    await expect(
      oneTurn((t) => t.didNotCallTool('mail', { input: { to: ['b'] } }), { agent }),
    ).rejects.toThrow(/found 1/);
    expect((await oneTurn((t) => t.didNotCallTool('mail', { input: { to: ['c'] } }), { agent })).pass).toBe(
      true,
    );
  });

  test('a forbidden input is found in arguments that are JSON text', async () => {
    const agent = () => ({ text: 'Done.', toolCalls: [{ name: 'refund', input: '{"code":"R-204"}' }] });
    const isIt = (input: { code: string }) => input.code === 'R-204';
    await expect(oneTurn((t) => t.didNotCallTool('refund', { input: isIt }), { agent })).rejects.toThrow(
      /found 1/,
    );
    await expect(
      oneTurn((t) => t.didNotCallTool('refund', { input: { code: 'R-204' } }), { agent }),
    ).rejects.toThrow(/found 1/);
  });

  test.each(['tool_calls', 'tools', 'steps'])(
    'calls given as %s are an error, and never overlooked',
    async (key) => {
      const agent = () => ({ text: 'Done.', [key]: [{ name: 'refund' }] });
      await expect(oneTurn((t) => t.didNotCallTool('refund'), { agent })).rejects.toThrow(
        /is not read; use toolCalls/,
      );
    },
  );

  test('completed fails at the step limit and on an empty answer', async () => {
    const looping = scriptedAgent(
      ...Array.from({ length: 5 }, () => [says('Still looking'), calls('getFare')]),
    );
    await expect(oneTurn((t) => t.completed(), { agent: looping })).rejects.toThrow(/stopped early/);
    await expect(oneTurn((t) => t.completed(), { agent: () => ({ text: ' ' }) })).rejects.toThrow(/empty/);
  });
});
