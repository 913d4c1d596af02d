import { problemWith } from '../engine/user-assertion.js';
import { captureStack, pointAt } from '../matchers/call-sites.js';
import { invalidInput, type JudgeError } from '../records/errors.js';
import { callback, parseGiven } from './arguments.js';
import { builtInMethods } from './built-in-checks.js';
import { DeterministicCheck, type Problem } from './deterministic-check.js';
import type { EvalDriver, JudgeCheckHandle, JudgeChecks, ToolOrder } from './driver-types.js';
import { JudgeCheck, type Setting } from './judge-check.js';
import type { JudgeMethod } from './judge-question.js';
import { failingOnNothing } from './returned-nothing.js';
import { type AgentTurn, toAgentTurn } from './session.js';
import { completionProblem, countProblem, type Matches, matchCalls, orderProblem } from './tool-checks.js';

/** The checks that a driver has registered. */
export class Checks {
  readonly deterministic: DeterministicCheck[] = [];
  readonly judged: JudgeCheck[] = [];
  /** The errors of calls that came after the driver had ended. */
  readonly late: JudgeError[] = [];
  private readonly setting: Setting;
  private isClosed = false;

  constructor(setting: Setting) {
    this.setting = setting;
  }

  close(): void {
    this.isClosed = true;
  }

  /** It throws as well as noting the error, since the report may be out already. */
  assertOpen(method: string, name?: unknown): void {
    if (!this.isClosed) return;
    const call = `t.${method}${typeof name === 'string' ? ` "${name}"` : ''}`;
    const error = invalidInput(
      `${call} was called after the eval's run function had ended. Await everything in run that leads to it.`,
    );
    this.late.push(pointAt(error, captureStack()));
    throw error;
  }

  addDeterministic(method: string, name: string, findProblem: () => Problem | Promise<Problem>): void {
    this.assertOpen(method, name);
    this.deterministic.push(new DeterministicCheck(this.setting, method, name, findProblem));
  }

  addJudged(method: JudgeMethod, args: unknown[]): JudgeCheckHandle {
    this.assertOpen(`judge.${method}`, args[0]);
    const check = new JudgeCheck(this.setting, method, args);
    this.judged.push(check);
    const handle: JudgeCheckHandle = {
      soft: () => {
        this.assertOpen(`judge.${method}(…).soft`);
        check.kind.soft = true;
        return handle;
      },
    };
    return handle;
  }
}

/** The `t` that registers its checks in `checks`. */
export function driverOf({ session }: Setting, checks: Checks): EvalDriver {
  const turnOf = (method: string, take: () => Promise<AgentTurn>): Promise<AgentTurn> => {
    checks.assertOpen(method);
    return take();
  };
  const labelOf = (name: unknown): string => (typeof name === 'string' ? name : '');
  /** For each tool, how many turns there were when `calledTool` last expected it. */
  const expectedIn = new Map<string, number>();

  return {
    send: (text) => turnOf('send', () => session.send(text)),
    approve: () => turnOf('approve', () => session.decide(true)),
    deny: (reason) => turnOf('deny', () => session.decide(false, reason)),
    completed: () =>
      checks.addDeterministic('completed', '', () => completionProblem(session.turnsToCheck().current)),
    calledTool(name, options) {
      let matches: Matches | undefined;
      checks.addDeterministic('calledTool', labelOf(name), () => {
        const { turns } = session.turnsToCheck();
        matches = matchCalls('calledTool', turns, name, options, turns.length - 1);
        if (matches.places.length > 0) expectedIn.set(name, turns.length);
        return countProblem(matches);
      });
      const ordering = (side: keyof ToolOrder) => (other: string) => {
        const found = matches;
        // With no matches, the check above has already errored.
        if (found)
          checks.addDeterministic('calledTool', `${name} ${side} ${other}`, () =>
            orderProblem(found, side, other),
          );
        return order;
      };
      const order: ToolOrder = { after: ordering('after'), before: ordering('before') };
      return order;
    },
    didNotCallTool: (name, options) =>
      checks.addDeterministic('didNotCallTool', labelOf(name), () => {
        const { turns } = session.turnsToCheck();
        // A forbidden call must not get past the check by having come a turn early.
        const from = Math.min(expectedIn.get(name) ?? 0, turns.length - 1);
        return countProblem(matchCalls('didNotCallTool', turns, name, options, from));
      }),
    check: (...args: unknown[]) =>
      checks.addDeterministic('check', labelOf(args[0]), () => {
        const check = parseGiven(callback, args.at(-1), 't.check') as (turn: AgentTurn) => unknown;
        const turn = toAgentTurn(session.turnsToCheck().current);
        return problemWith('The check', () => failingOnNothing(check)(turn));
      }),
    judge: Object.fromEntries(
      [...builtInMethods, 'check' as const].map((method) => [
        method,
        (...args: unknown[]) => checks.addJudged(method, args),
      ]),
    ) as Record<keyof JudgeChecks, (...args: unknown[]) => JudgeCheckHandle>,
  };
}
