import type { Answer, Check } from '../records/cache-entry.js';
import { exchangeOf } from '../records/exchange.js';
import { listOf, type RecordedInput } from '../records/input.js';
import { isBlankQuote, quoteFinder } from '../records/quotes.js';
import { placeOfEvidence } from '../records/verdict.js';
import { exchangeLines } from './transcript.js';

export type ReasonedAnswer = Extract<Answer, { met: boolean }>;

/** Holds a judge's quotes against the material of one input. */
export interface Evidence {
  /** Whether a quote stands where it can prove `check`. It is undefined for a quote that cannot be looked up. */
  isFound(check: Check, quote: string): boolean | undefined;
  /** Whether an answer is a yes that its quote does not bear out. */
  isUnfounded(check: Check, answer: ReasonedAnswer): boolean;
}

/** Only the sources can support a statement, and only the reply, with its tool calls, can meet a requirement. */
export function evidenceIn(input: RecordedInput): Evidence {
  const inSources = finderOver(() => listOf(input.context));
  const inReply = finderOver(() => {
    const { reply, response } = exchangeOf(input);
    // A quote may run on from one piece of the reply to the next, where the lines have a label between them.
    return [...exchangeLines({ reply }), reply.length > 1 ? (response?.content ?? '') : ''];
  });
  const isFound: Evidence['isFound'] = ({ kind }, quote) => {
    if (isBlankQuote(quote)) return undefined;
    if (kind === 'statement') return inSources(quote.replaceAll('Source:', '…'));
    // Words read off an image cannot be looked up.
    return inReply(quote) || (input.image === undefined ? false : undefined);
  };
  return {
    isFound,
    isUnfounded(check, { met, noClaim, quote }) {
      if (!met || noClaim) return false;
      // A ban is met by what the reply leaves out, so a requirement may have no quote.
      return !(isFound(check, quote) ?? check.kind !== 'statement');
    },
  };
}

function finderOver(lines: () => readonly string[]): (quote: string) => boolean {
  let find: ReturnType<typeof quoteFinder> | undefined;
  return (quote) => (find ??= quoteFinder(lines().join('\n')))(quote).length > 0;
}

/** A yes that the judge could not back up, as the no that it counts for. */
export function overruled(check: Check, { why, quote }: ReasonedAnswer): ReasonedAnswer {
  return {
    met: false,
    overruled: true,
    quote,
    why: `The judge said yes, but could not quote the ${placeOfEvidence(check)} for it. ${why}`,
  };
}
