import * as z from 'zod';
import { mustBeAwaited } from '../matchers/await-guard.js';
import { captureStack, pointAt } from '../matchers/call-sites.js';
import { type CurrentTest, currentTest, offTheClock } from '../matchers/current-test.js';
import { watchRun } from '../matchers/runs/watch-run.js';
import { invalidInput } from '../records/errors.js';
import { callback, parseGiven } from './arguments.js';
import { Checks, driverOf } from './driver.js';
import type { EvalDriver } from './driver-types.js';
import type { Setting } from './judge-check.js';
import { type Judge, panelOf } from './judges.js';
import type { HistoryMessage } from './messages.js';
import { type AgentEvalReport, checkText, failsEval, failureOf, reportText } from './report.js';
import { type FunctionAgent, type SdkAgent, Session } from './session.js';

watchRun();

export interface AgentEvalOptions {
  agent: SdkAgent | FunctionAgent;
  /**
   * An AI SDK `LanguageModel`, or `judgeModel(id)`. Only judge checks need it. A string is refused when the
   * eval runs; it is in this type only because the AI SDK's own `LanguageModel` type includes it.
   */
  judge?: Judge | string;
  /** Earlier turns, as plain messages or an SDK's, which the agent and the judge see. */
  history?: readonly (HistoryMessage | object)[];
  run(t: EvalDriver): unknown;
}

const optionsSchema = z.strictObject({
  agent: z.custom<SdkAgent | FunctionAgent>(
    (agent) =>
      typeof agent === 'function' || typeof (agent as Partial<SdkAgent> | null)?.generate === 'function',
    'expected an AI SDK agent, or a function from messages to { text, toolCalls? }',
  ),
  judge: z.unknown().optional(),
  history: z.array(z.unknown()).default([]),
  run: callback,
});

/**
 * Runs `run`, then waits for every check that it registered. It resolves to a report of them all,
 * and rejects with one error, which has that `report`, if any check that is not soft did not pass.
 */
export function runAgentEval(options: AgentEvalOptions): Promise<AgentEvalReport> {
  const test = currentTest();
  const stack = captureStack();
  let checks: Checks | undefined;
  return mustBeAwaited(test, {
    name: 'runAgentEval',
    async work(signal) {
      const { agent, judge, history } = parseGiven(optionsSchema, options, 'runAgentEval');
      // A wrong judge is refused before the agent costs anything.
      if (judge !== undefined) panelOf(judge);
      const setting = { test, judge, signal, session: new Session(agent, history, signal) };
      checks = new Checks(setting);
      const thrown = await drive(options, setting, checks);
      return conclude(setting, checks, thrown, stack);
    },
    onAbandoned: (error) =>
      [...(checks?.deterministic ?? []), ...(checks?.judged ?? [])].forEach((check) => check.abandon(error)),
  });
}

type Thrown = { cause: unknown } | undefined;

async function drive(options: AgentEvalOptions, setting: Setting, checks: Checks): Promise<Thrown> {
  const { session } = setting;
  try {
    await options.run(driverOf(setting, checks));
    if (session.inFlight)
      throw invalidInput('The eval ended while the agent was still answering. Put await before t.send(…).');
    return undefined;
  } catch (cause) {
    return { cause };
  } finally {
    checks.close();
    await session.inFlight;
  }
}

async function conclude(
  { test, session }: Setting,
  checks: Checks,
  ending: Thrown,
  stack: string,
): Promise<AgentEvalReport> {
  const deterministic = await Promise.all(checks.deterministic.map((check) => check.report));
  const judged = await offTheClock(test, () => Promise.all(checks.judged.map((check) => check.finish())));
  const [late] = checks.late;
  const thrown = late ? { cause: late } : ending;
  const all = [...deterministic, ...judged];
  const hasFailures = all.some(failsEval);
  const report = {
    pass: !thrown && !hasFailures,
    deterministic,
    judged,
    transcript: session.thread.plainMessages(),
  };
  if (all.length > 0) await publish(test, report);
  if (hasFailures) throw pointAt(failureOf(report, thrown), stack);
  // As it came, so that a runner still knows its own skip, and shows its own diff.
  if (thrown) throw thrown.cause;
  if (all.length === 0) {
    throw pointAt(
      invalidInput('The eval registered no check, so it could not fail. Add one, such as t.completed().'),
      stack,
    );
  }
  return report;
}

async function publish(test: CurrentTest, report: AgentEvalReport): Promise<void> {
  await test.attach?.(`Agent eval: ${report.pass ? 'pass' : 'fail'}`, reportText(report));
  // A green test would hide that nothing was measured.
  for (const check of report.judged.filter(({ error }) => error && report.pass)) {
    console.warn(`Judge Lens: a soft check has no verdict.\n${checkText(check)}`);
  }
}
