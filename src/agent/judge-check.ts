import { Assertion, type AssertionKind } from '../matchers/assertion.js';
import type { CurrentTest } from '../matchers/current-test.js';
import { type ErrorRecord, JudgeError, toErrorRecord } from '../records/errors.js';
import { type JudgeInput, listOf } from '../records/input.js';
import type { Verdict } from '../records/verdict.js';
import { describeContext } from './context.js';
import { type JudgeMethod, type Question, questionOf } from './judge-question.js';
import { panelOf } from './judges.js';
import { type JudgeCheckReport, sourceOf } from './report.js';
import type { Session } from './session.js';

/** What the checks of one eval share. */
export interface Setting {
  test: CurrentTest;
  session: Session;
  judge: unknown;
  signal: AbortSignal;
}

/** A judge check that was registered. Judging starts at once, on the turn as it stands. */
export class JudgeCheck {
  readonly assertion: Assertion;
  readonly kind: AssertionKind;
  private question: Question | undefined;
  private input: JudgeInput | undefined;
  private readonly ending: Promise<{ verdict: Verdict } | { error: ErrorRecord }>;
  private readonly setting: Setting;

  constructor(setting: Setting, method: JudgeMethod, args: unknown[]) {
    const agent = { name: typeof args[0] === 'string' ? args[0] : method, custom: method === 'check' };
    this.setting = setting;
    this.kind = {
      matcher: `judge.${method}`,
      agent: { ...agent, appJudge: true, context: describeContext({}) },
    };
    this.assertion = new Assertion(setting.test, this.kind);
    this.ending = this.start(setting, method, args).then(
      (verdict) => ({ verdict }),
      (error: unknown) => ({ error: withAdvice(toErrorRecord(error), this.kind) }),
    );
  }

  private async start(
    { test, session, judge, signal }: Setting,
    method: JudgeMethod,
    args: unknown[],
  ): Promise<Verdict> {
    const question = (this.question = questionOf(method, args));
    const { name, context, jury } = question;
    const { voters, providers } = panelOf(judge, jury);
    const appJudge = providers.size > 0;
    this.kind.agent = { name, appJudge, custom: method === 'check', context: describeContext(context) };
    session.turnsToCheck();
    this.input = { ...question.input, ...voters, conversation: session.thread.conversation(context) };
    return question.ask(this.input, session, { project: test.project, signal, providers });
  }

  /** Records that the test ended without this check's verdict. */
  abandon(error: JudgeError): void {
    this.assertion.recordError(error, this.input);
  }

  /** Waits for the judge and records the result. Call it once `.soft()` can no longer follow. */
  async finish(): Promise<JudgeCheckReport> {
    const ending = await this.ending;
    this.setting.signal.throwIfAborted();
    const { question, input, assertion, kind } = this;
    const asked = {
      method: kind.matcher,
      name: kind.agent?.name ?? '',
      soft: kind.soft ?? false,
      source: sourceOf(assertion.stack, this.setting.test.project.root),
      rubric: [...listOf(input?.rubric)],
      context: question?.context,
      minScore: question?.minScore,
    };
    if ('error' in ending) {
      const { error } = ending;
      assertion.recordError(new JudgeError(error.code, error.message), input);
      const judge = input?.jury?.join(' + ') ?? input?.model;
      return { ...asked, outcome: 'error', judge, error, explanation: error.message };
    }
    const { verdict } = ending;
    return {
      ...asked,
      outcome: assertion.recordVerdict(verdict).outcome,
      judge: verdict.judge,
      score: verdict.score / 100,
      result: verdict.votes.find(({ pass }) => pass === verdict.pass)?.result ?? verdict.criteria,
      explanation: verdict.reasoning,
      verdict,
    };
  }
}

function withAdvice({ code, message }: ErrorRecord, { agent }: AssertionKind): ErrorRecord {
  if (code === 'CACHE_MISS' && agent?.appJudge) {
    const advice =
      ' A LanguageModel with middleware, its own fetch or another address replays only once judgeVariant(name, model) names it.';
    return { code, message: message + advice };
  }
  // A jury that the length left undecided, and our own limit on text, have other codes.
  const isTooLong =
    code === 'CONTEXT_EXCEEDED' || /characters of text|context size|in the context of/.test(message);
  const advice =
    " To send less of the transcript, narrow this check's context, as in context: { messages: { last: 2 }, tools: 'current' }.";
  return { code, message: isTooLong ? message + advice : message };
}
