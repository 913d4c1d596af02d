import type { CaseVerdict } from './calibration.js';
import { listOf, type RecordedInput } from './input.js';
import type { ProbeFinding } from './report.js';
import { type AssertionResult, inputOf } from './result.js';

/** Text, or data that is searched as its JSON. */
type Searched = unknown[];

/** A test of whether a result holds every word of a search, in its names, material, reasons or error. */
export function searchFor(query: string): (result: AssertionResult) => boolean {
  const holdsAll = matcherOf(query);
  return (result) =>
    holdsAll([
      ...[result.file, ...result.title, result.variant, result.matcher, result.agent?.name],
      result.error?.message,
      ...materialIn(inputOf(result)),
      ...reasonsIn(result.verdict),
    ]);
}

/** The same, for what a probe run found. */
export function searchProbesFor(query: string): (finding: ProbeFinding) => boolean {
  const holdsAll = matcherOf(query);
  return ({ name, source, reply, input, verdict, error }) =>
    holdsAll([name, source, reply, error?.message, ...materialIn(input), ...reasonsIn(verdict)]);
}

function matcherOf(query: string): (searched: Searched) => boolean {
  const words = query
    .split(/\s+/)
    .filter((word) => word !== '')
    .map((word) => new RegExp(word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'), 'i'));
  return (searched) => {
    const texts = searched.map((part) => (typeof part === 'string' ? part : (JSON.stringify(part) ?? '')));
    return words.every((word) => texts.some((text) => word.test(text)));
  };
}

function materialIn(input: RecordedInput = {}): Searched {
  const { userMessage, botResponse, conversation = [], rubric, context, referenceAnswer } = input;
  return [
    ...[userMessage, botResponse, referenceAnswer, ...listOf(rubric), ...listOf(context)],
    ...conversation.flatMap(({ content, toolCalls = [] }) => [
      content,
      ...toolCalls.flatMap((call) => [call.name, call.input, call.output, call.error]),
    ]),
  ];
}

function reasonsIn(verdict: CaseVerdict | undefined): Searched {
  if (!verdict) return [];
  const { judge, criteria, votes } = verdict;
  return [
    judge,
    ...criteria.flatMap(({ criterion, why, quote }) => [criterion, why, quote?.text]),
    ...votes.flatMap((vote) => [
      vote.error?.message,
      vote.result,
      ...(vote.criteria?.map(({ why }) => why) ?? []),
    ]),
  ];
}
