import type { Answer, Check } from '../records/cache-entry.js';
import { exchangeOf } from '../records/exchange.js';
import { listOf, type RecordedInput } from '../records/input.js';
import { findQuote } from '../records/quotes.js';
import type { Criterion } from '../records/verdict.js';
import { sentencesOf } from './checklist/sentences.js';
import { closestSentences } from './closest-sentences.js';
import { exchangeLines } from './transcript.js';

const longestExcerpt = 200;

/** Turns a model's answers into criteria: applies the cut, and looks up each quote. */
export function criteriaOf(
  input: RecordedInput,
  checklist: readonly Check[],
  answers: readonly Answer[],
  cut: number,
): Criterion[] {
  const exchange = exchangeOf(input);
  const response = exchange.response?.content ?? '';
  const closestTo = answers.some((answer) => 'probability' in answer)
    ? closestByCheck(input, response, checklist)
    : undefined;
  let transcript: string | undefined;
  const isFound = (quote: string): boolean => {
    const holds = (text: string): boolean => findQuote(text, quote).length > 0;
    if (holds(response) || listOf(input.context).some(holds)) return true;
    return holds((transcript ??= exchangeLines(exchange).join('\n')));
  };

  return checklist.map((check, index): Criterion => {
    const { kind, text: criterion } = check;
    const answer = answers[index] as Answer;
    if ('met' in answer) {
      const { quote, ...rest } = answer;
      // Words read off an image cannot be looked up.
      const found = quote.trim() === '' ? undefined : isFound(quote);
      const checked = found !== undefined && (found || input.image === undefined);
      return { criterion, ...rest, ...(checked && { quote: { text: quote, found } }) };
    }
    const { probability } = answer;
    const met = probability > cut;
    const odds = `P(yes) ${probability.toFixed(2)}, cut ${cut}`;
    const closest = closestTo?.get(check);
    if (closest === undefined) return { criterion, met, why: odds, probability };
    const excerpt = closest.length > longestExcerpt ? `${closest.slice(0, longestExcerpt)}…` : closest;
    const why = `${odds}; closest ${kind === 'statement' ? 'source sentence' : 'statement'}: “${excerpt}”`;
    return { criterion, met, why, probability, quote: { text: excerpt, found: true } };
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
