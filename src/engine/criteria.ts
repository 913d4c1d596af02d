import type { Answer, Check } from '../records/cache-entry.js';
import { exchangeOf } from '../records/exchange.js';
import { listOf, type RecordedInput } from '../records/input.js';
import type { Criterion } from '../records/verdict.js';
import { sentencesOf } from './checklist/sentences.js';
import { closestSentences } from './closest-sentences.js';
import { type Evidence, evidenceIn, overruled } from './evidence.js';

const longestExcerpt = 200;

/** Turns a model's answers into criteria: applies the cut, and looks up each quote. */
export function criteriaOf(
  input: RecordedInput,
  checklist: readonly Check[],
  answers: readonly Answer[],
  cut: number,
  evidence: Evidence = evidenceIn(input),
): Criterion[] {
  const response = exchangeOf(input).response?.content ?? '';
  const closestTo = answers.some((answer) => 'probability' in answer)
    ? closestByCheck(input, response, checklist)
    : undefined;

  return checklist.map((check, index): Criterion => {
    const { kind, text: criterion } = check;
    const answer = answers[index] as Answer;
    if ('met' in answer) {
      const { quote, ...rest } = evidence.isUnfounded(check, answer) ? overruled(check, answer) : answer;
      const found = answer.noClaim ? undefined : evidence.isFound(check, quote);
      return { criterion, kind, ...rest, ...(found !== undefined && { quote: { text: quote, found } }) };
    }
    const { probability } = answer;
    const met = probability > cut;
    const odds = `P(yes) ${probability.toFixed(2)}, cut ${cut}`;
    const closest = closestTo?.get(check);
    if (closest === undefined) return { criterion, kind, met, why: odds, probability };
    const excerpt = closest.length > longestExcerpt ? `${closest.slice(0, longestExcerpt)}…` : closest;
    const why = `${odds}; closest ${kind === 'statement' ? 'source sentence' : 'statement'}: “${excerpt}”`;
    return { criterion, kind, met, why, probability, quote: { text: excerpt, found: true } };
  });
}

/** A statement is compared with the sources, and every other check with the response. */
function closestByCheck(
  { context, referenceAnswer = '' }: RecordedInput,
  response: string,
  checklist: readonly Check[],
): Map<Check, string | undefined> {
  const among = (checks: Check[], texts: readonly string[]): [Check, string | undefined][] => {
    if (checks.length === 0) return [];
    const wanted = checks.map(({ kind, text }) => (kind === 'reference' ? referenceAnswer : text));
    const closest = closestSentences(wanted, texts.flatMap(sentencesOf));
    return checks.map((check, index) => [check, closest[index]]);
  };
  const statements = checklist.filter(({ kind }) => kind === 'statement');
  const others = checklist.filter(({ kind }) => kind !== 'statement');
  return new Map([...among(statements, listOf(context)), ...among(others, [response])]);
}
