import type { Answer, Check } from '../records/cache-entry.js';
import { exchangeOf } from '../records/exchange.js';
import { listOf, type RecordedInput } from '../records/input.js';
import { findQuote } from '../records/quotes.js';
import type { Criterion } from '../records/verdict.js';
import { sentencesOf } from './checklist/sentences.js';
import { exchangeLines } from './material.js';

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
  const closestInResponse = closestFinder(() => sentencesOf(response));
  const closestInSources = closestFinder(() => listOf(input.context).flatMap(sentencesOf));
  const isFound = (quote: string): boolean => {
    const holds = (text: string): boolean => findQuote(text, quote).length > 0;
    return holds(response) || listOf(input.context).some(holds) || holds(exchangeLines(exchange).join('\n'));
  };

  return checklist.map(({ kind, text: criterion }, index): Criterion => {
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
    const closest =
      kind === 'statement'
        ? closestInSources(criterion)
        : closestInResponse(kind === 'reference' ? (input.referenceAnswer ?? '') : criterion);
    if (closest === undefined) return { criterion, met, why: odds, probability };
    const excerpt = closest.length > longestExcerpt ? `${closest.slice(0, longestExcerpt)}…` : closest;
    const why = `${odds}; closest ${kind === 'statement' ? 'source sentence' : 'statement'}: “${excerpt}”`;
    return { criterion, met, why, probability, quote: { text: excerpt, found: true } };
  });
}

/** Finds the sentence that shares most with a text. Runs of three characters work in any script. */
function closestFinder(load: () => string[]): (text: string) => string | undefined {
  let candidates: { sentence: string; grams: Set<string> }[] | undefined;
  return (text) => {
    candidates ??= load().map((sentence) => ({ sentence, grams: trigramsOf(sentence) }));
    const wanted = trigramsOf(text);
    let best: { sentence: string; likeness: number } | undefined;
    for (const { sentence, grams } of candidates) {
      let shared = 0;
      for (const gram of wanted) if (grams.has(gram)) shared++;
      const likeness = shared / Math.sqrt(grams.size + 1);
      if (!best || likeness > best.likeness) best = { sentence, likeness };
    }
    return best?.sentence;
  };
}

function trigramsOf(text: string): Set<string> {
  const lower = text.toLowerCase();
  const grams = new Set<string>();
  for (let start = 0; start + 3 <= lower.length; start++) grams.add(lower.slice(start, start + 3));
  return grams;
}
