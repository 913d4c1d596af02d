import type { AssertionResult, CallSite } from '../records/result.js';
import type { Verdict } from '../records/verdict.js';
import { writeResult } from '../store/results.js';
import { callSitesOf, captureStack, realNow } from './call-sites.js';
import type { CurrentTest } from './current-test.js';
import { type Ending, errorEnding, verdictEnding } from './ending.js';

/** What kind of assertion was called. */
export interface AssertionKind {
  /** Such as `toPassRubric` or `judge.safety`. */
  matcher: string;
  negated?: boolean;
  soft?: boolean;
  agent?: AssertionResult['agent'];
  /** Whether this is one attempt of a poll. It is asked when the result is recorded. */
  isPolled?: () => boolean;
}

/** An assertion that was called, and whose result is yet to be recorded. */
export class Assertion {
  private readonly test: CurrentTest;
  private readonly kind: AssertionKind;
  private readonly at = Math.round(realNow());
  private readonly ordinal: number;
  /** The stack of the call, for `pointAt`. */
  stack = captureStack();
  /** The user's frames, innermost first. */
  sites: CallSite[];

  /** Construct it in the user's own call, before any `await`: that fixes its lines and its place in the test. */
  constructor(test: CurrentTest, kind: AssertionKind) {
    this.test = test;
    this.kind = kind;
    this.sites = callSitesOf(this.stack, test.project.root);
    this.ordinal = test.execution.assertions++;
  }

  /** Under `.resolves` and polls, the user's frames appear only once the user is awaiting the matcher. */
  locateAgain(): void {
    if (this.sites.some(({ file }) => file === this.test.file)) return;
    const stack = captureStack();
    const sites = callSitesOf(stack, this.test.project.root);
    if (sites.length > this.sites.length) Object.assign(this, { stack, sites });
  }

  recordVerdict(verdict: Verdict): AssertionResult {
    return this.record(verdictEnding(this.test.project, verdict, this.kind.negated ?? false));
  }

  /** `given` is the judge input. */
  recordError(error: unknown, given?: unknown): AssertionResult {
    return this.record(errorEnding(this.test.project, error, given));
  }

  /** For a check that needs no judge. With no problem, it passed. */
  recordCheck(problem: string | undefined): AssertionResult {
    return this.record({
      outcome: problem === undefined ? 'pass' : 'fail',
      check: { explanation: problem ?? '' },
    });
  }

  private record(ending: Ending & Pick<AssertionResult, 'check'>): AssertionResult {
    const { project, file, title, variant, runner, execution } = this.test;
    const { matcher, negated = false, soft = false, agent } = this.kind;
    const { sites, at } = this;
    const ordinal = this.kind.isPolled?.() ? this.pollOrdinal(ending.outcome === 'pass') : this.ordinal;
    const place = { file, title, variant, runner, run: execution.run, ordinal, sites };
    return writeResult(project.root, { ...place, matcher, negated, soft, agent, at, ...ending });
  }

  /** An attempt takes the place of the failed one before it, and gives its own place back. */
  private pollOrdinal(isLastAttempt: boolean): number {
    const { execution } = this.test;
    const key = JSON.stringify([this.kind.matcher, this.sites]);
    const ordinal = execution.polls.get(key) ?? this.ordinal;
    if (ordinal !== this.ordinal && execution.assertions === this.ordinal + 1) execution.assertions--;
    if (isLastAttempt) execution.polls.delete(key);
    else execution.polls.set(key, ordinal);
    return ordinal;
  }
}
