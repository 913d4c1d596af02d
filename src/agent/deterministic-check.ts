import { Assertion } from '../matchers/assertion.js';
import { type JudgeError, messageOf, toErrorRecord } from '../records/errors.js';
import { describeContext } from './context.js';
import type { Setting } from './judge-check.js';
import { type CheckReport, sourceOf } from './report.js';

export type Problem = string | undefined;

/** A check that needs no judge, such as `t.calledTool`. Its result is recorded as soon as it is known. */
export class DeterministicCheck {
  readonly report: Promise<CheckReport>;
  private readonly assertion: Assertion;
  private isRecorded = false;

  /** `findProblem` starts at once. What it throws is a mistake in the eval, and what it returns one of the agent's. */
  constructor(
    { test }: Setting,
    method: string,
    name: string,
    findProblem: () => Problem | Promise<Problem>,
  ) {
    const context = describeContext({ messages: 'none', tools: 'none' });
    const agent = { name: name || method, appJudge: false, custom: true, context };
    this.assertion = new Assertion(test, { matcher: method, agent });
    const known = { method, name, source: sourceOf(this.assertion.stack, test.project.root) };
    this.report = new Promise<Problem>((resolve) => resolve(findProblem())).then(
      (problem) => {
        this.recordOnce(() => this.assertion.recordCheck(problem));
        return { ...known, outcome: problem === undefined ? 'pass' : 'fail', explanation: problem ?? '' };
      },
      (error: unknown) => {
        this.recordOnce(() => this.assertion.recordError(error));
        return { ...known, outcome: 'error', explanation: messageOf(error), error: toErrorRecord(error) };
      },
    );
    // A result that cannot be recorded fails the eval when it concludes, which may be long after.
    this.report.catch(() => undefined);
  }

  /** Records that the test ended while the check was still at work, if it was. */
  abandon(error: JudgeError): void {
    this.recordOnce(() => this.assertion.recordError(error));
  }

  private recordOnce(record: () => void): void {
    if (this.isRecorded) return;
    this.isRecorded = true;
    record();
  }
}
