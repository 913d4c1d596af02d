import { dirname } from 'node:path';
import { checkMinScore } from '../engine/input/check-input.js';
import { judge } from '../engine/judge.js';
import { holdTo } from '../engine/tally.js';
import { type ErrorRecord, invalidInput, JudgeError } from '../records/errors.js';
import { describeIssues } from '../records/issues.js';
import type { JudgeInput } from '../records/input.js';
import { plainText } from '../records/plain-text.js';
import { type Verdict, verdictSchema } from '../records/verdict.js';
import { Assertion, type AssertionKind } from './assertion.js';
import { mustBeAwaited } from './await-guard.js';
import { pointAt } from './call-sites.js';
import { type CurrentTest, offTheClock } from './current-test.js';
import { locateImages } from './image-paths.js';
import { inputOfCall, type MatcherName, matcherNames, optionsOfCall } from './matcher-input.js';
import type { MatcherFunctions, MatcherResult } from './matcher-types.js';
import { headlineOf, verdictText } from './verdict-text.js';

/** What a runner's adapter knows of one call of a matcher. */
export interface MatcherCall extends Pick<AssertionKind, 'soft' | 'isPolled'> {
  test: CurrentTest;
  negated: boolean;
  /** How many handlers the runner chains onto the matcher's promise before the user gets it. */
  runnerLinks: number;
}

/** The four matchers, for a runner whose matcher state `callOf` can read. */
export function matchersFor<State>(callOf: (state: State) => MatcherCall): MatcherFunctions<State> {
  const matcherOf = (matcher: MatcherName) =>
    function (this: State, received: unknown, ...args: unknown[]): Promise<MatcherResult> {
      return runMatcher(matcher, callOf(this), received, args);
    };
  return Object.fromEntries(matcherNames.map((name) => [name, matcherOf(name)])) as Record<
    MatcherName,
    ReturnType<typeof matcherOf>
  >;
}

/** Judges, records and reports one call. An error is thrown, since `pass: false` would pass under `.not`. */
function runMatcher(
  matcher: MatcherName,
  { test, runnerLinks, ...kind }: MatcherCall,
  received: unknown,
  args: readonly unknown[],
): Promise<MatcherResult> {
  const assertion = new Assertion(test, { matcher, ...kind });
  const name = `${kind.negated ? 'not.' : ''}${matcher}`;
  const heading = `expect(received).${name}(${args.length > 0 ? 'expected' : ''})`;
  let input: JudgeInput | undefined;

  const decide = async (signal: AbortSignal): Promise<Verdict> => {
    if (looksLikeVerdict(received)) return heldAgain(matcher, received, args);
    const { project, path } = test;
    input = locateImages(inputOfCall(matcher, received, args), [dirname(path), project.root, process.cwd()]);
    const judging = judge(input, { project, signal, explains: !kind.negated });
    return offTheClock(test, () => judging);
  };

  const report = async (signal: AbortSignal, awaited: Promise<void>): Promise<MatcherResult> => {
    const [decision] = await Promise.allSettled([decide(signal)]);
    await awaited;
    signal.throwIfAborted();
    assertion.locateAgain();
    const { verdict, error } =
      decision.status === 'rejected'
        ? assertion.recordError(decision.reason, input)
        : assertion.recordVerdict(decision.value);
    if (!verdict) {
      // A new error, because a cause would be printed as it came, and a server's reply can echo a key.
      const { code, message } = error as ErrorRecord;
      const unjudged = new JudgeError(code, `${name} could not be judged. ${plainText(message)}`);
      throw pointAt(unjudged, assertion.stack);
    }
    const text = [heading, '', expectedLine(verdict, kind.negated), verdictText(verdict)].join('\n');
    await test.attach?.(`${name}: ${headlineOf(verdict)}`, text);
    return { pass: verdict.pass, message: () => text };
  };

  return mustBeAwaited(test, {
    name,
    runnerLinks,
    work: report,
    fails: ({ pass }) => pass === kind.negated,
    onAbandoned: (error) => assertion.recordError(error, input),
  });
}

function expectedLine({ input: { minScore } }: Verdict, negated: boolean): string {
  if (minScore === undefined)
    return `Expected: ${negated ? 'fail (a requirement unmet)' : 'pass (every requirement met)'}`;
  return `Expected: ${negated ? 'fail (score under' : 'pass (score at least'} ${minScore})`;
}

function looksLikeVerdict(received: unknown): boolean {
  return typeof received === 'object' && received !== null && 'pass' in received && 'criteria' in received;
}

/** A finished verdict under this call's threshold, or under the one that it was judged with. */
function heldAgain(matcher: MatcherName, received: unknown, args: readonly unknown[]): Verdict {
  if (matcher !== 'toPassRubric' && matcher !== 'toScoreAtLeast') {
    throw invalidInput(
      `${matcher} needs a new judgement, so give it an input. A finished verdict goes to toPassRubric or toScoreAtLeast.`,
    );
  }
  const { data: verdict, error } = verdictSchema.safeParse(received);
  if (!verdict)
    throw invalidInput(`This is not a whole verdict from judgeResponse. ${describeIssues(error)}.`);
  const { minScore, ...others } = optionsOfCall(matcher, args);
  const [other] = Object.keys(others);
  if (other)
    throw invalidInput(`The verdict is already judged, so ${other} cannot apply. Pass it to judgeResponse.`);
  return minScore === undefined ? verdict : holdTo(verdict, checkMinScore(minScore));
}
