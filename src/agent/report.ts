import { projectPath } from '../project/project.js';
import { JudgeError, type ErrorRecord, messageOf } from '../records/errors.js';
import { verdictText } from '../matchers/verdict-text.js';
import { userFrames } from '../matchers/call-sites.js';
import { plainLine, plainText } from '../records/plain-text.js';
import type { Outcome } from '../records/result.js';
import type { Verdict } from '../records/verdict.js';
import type { JudgeContext } from './context.js';
import type { AgentMessage } from './messages.js';

/** What one check did. */
export interface CheckReport {
  /** Such as `calledTool` or `judge.safety`. */
  method: string;
  name: string;
  /** An `error` is neither a pass nor a fail: the check could not be made. */
  outcome: Outcome;
  explanation: string;
  error?: ErrorRecord;
  /** The line that registered it, in a file relative to the project's root. */
  source?: { file: string; line: number };
}

/** What one `t.judge` check asked, and what the judge said. */
export interface JudgeCheckReport extends CheckReport {
  soft: boolean;
  judge?: string;
  rubric: string[];
  context?: Required<JudgeContext>;
  /** Both are 0 to 1. */
  score?: number;
  minScore?: number;
  /** A custom check's reply, or else the answer to each requirement. */
  result?: unknown;
  /** Every vote and the cost, on the matchers' scale of 0 to 100. `input.conversation` is the included context. */
  verdict?: Verdict;
}

/** Every check of one eval, in the order of registration. */
export interface AgentEvalReport {
  /** Nothing failed the eval. Soft checks do not count, whatever their outcome. */
  pass: boolean;
  deterministic: CheckReport[];
  judged: JudgeCheckReport[];
  transcript: AgentMessage[];
}

/** The agent failed an eval. When only the judge did, the error is a `JudgeError` with the same `report`. */
export class AgentEvalError extends Error {
  override readonly name = 'AgentEvalError';
  declare readonly report: AgentEvalReport;
}

export function sourceOf(stack: string, root: string): CheckReport['source'] {
  const [frame] = userFrames(stack);
  return frame && { file: projectPath(root, frame.path), line: frame.line };
}

/** `.soft()` excuses the agent and the judge, but not a check that was written wrong. */
export function failsEval(check: CheckReport | JudgeCheckReport): boolean {
  const isSoft = 'soft' in check && check.soft;
  return check.outcome !== 'pass' && (!isSoft || check.error?.code === 'INVALID_INPUT');
}

const marks: Record<Outcome, string> = { pass: '✓', fail: '✗', error: '!' };
const longestName = 100;

/** One check as lines of text, which are safe to print to a terminal. */
export function checkText(check: CheckReport | JudgeCheckReport): string {
  const { outcome, method, name, source, error } = check;
  const { soft, verdict, minScore } = check as Partial<JudgeCheckReport>;
  const brief = plainLine(name.length > longestName ? `${name.slice(0, longestName)}…` : name);
  const place = source ? ` (${source.file}:${source.line})` : '';
  const details = [
    error && `Could not be checked (${error.code}): ${plainText(error.message)}`,
    verdict && `Expected: ${minScore === undefined ? 'pass' : `score at least ${minScore}`}`,
    verdict && verdictText(verdict, 1),
    !error && !verdict && plainText(check.explanation),
  ];
  const lines = details.flatMap((text) => (text ? text.split('\n') : []));
  const heading = `${marks[outcome]} ${soft ? '[soft] ' : ''}t.${method}${brief && `: ${brief}`}${place}`;
  return [heading, ...lines.map((line) => `    ${line}`)].join('\n');
}

/** The checks that `shows` picks, under a heading for each kind. */
export function reportText(
  report: AgentEvalReport,
  shows: (check: CheckReport) => boolean = () => true,
): string {
  const sections = { 'Deterministic checks': report.deterministic, 'Judge checks': report.judged };
  return Object.entries(sections)
    .filter(([, checks]) => checks.length > 0)
    .map(([title, checks]) => {
      const passed = checks.filter(({ outcome }) => outcome === 'pass').length;
      return [`${title}: ${passed} of ${checks.length} passed`, ...checks.filter(shows).map(checkText)].join(
        '\n',
      );
    })
    .join('\n\n');
}

/** The one error of a failed eval. `thrown` is what ended the driver, if anything did. */
export function failureOf(report: AgentEvalReport, thrown?: { cause: unknown }): Error {
  const failures = [...report.deterministic, ...report.judged].filter(failsEval);
  const message = [
    `Agent eval: ${failures.length} check${failures.length === 1 ? '' : 's'} did not pass.`,
    ...(thrown ? [`The eval stopped early: ${plainText(messageOf(thrown.cause))}`] : []),
    reportText(report, ({ outcome }) => outcome !== 'pass'),
  ].join('\n\n');
  const agentFailed = thrown && !(thrown.cause instanceof JudgeError);
  const code = !agentFailed && failures.every(({ error }) => error) && failures[0]?.error?.code;
  const error = code ? new JudgeError(code, message, thrown) : new AgentEvalError(message, thrown);
  // Not enumerable, or runners would print the whole transcript under the message.
  return Object.defineProperty(error, 'report', { value: report });
}
