import { isDeepStrictEqual } from 'node:util';
import type { RecordedInput } from '../../records/input.js';
import { fingerprintOf, type SourceCall } from './calls.js';
import { pairCalls } from './pair-calls.js';
import { termsIfValid } from './terms.js';
import { holdsUnknown } from './unknown.js';

/** An edited call, as one row of its table ran it and would run it now. */
export interface FollowedRow {
  before: SourceCall;
  now: SourceCall;
  edited: boolean;
}

/** These are recorded as they were written. */
const telling = ['userMessage', 'botResponse', 'rubric', 'context', 'referenceAnswer', 'minScore'] as const;

/** Finds the row that a recorded input came from, by what it holds. It gives nothing unless that is sure. */
export type RowFinder = (recorded: RecordedInput) => FollowedRow | undefined;

/** Follows the rows of the table around a call, into the call's edited version. */
export function followRows(before: SourceCall, now: SourceCall): RowFinder {
  const [ran, written] = [before.rows(), now.rows()];
  // With a row added, the verdicts of the others would pass for those of the whole line.
  if (ran.length !== written.length) return () => undefined;
  const { sure } = pairCalls(ran, written);
  const rows = ran.map((row) => {
    const partner = sure.get(row);
    const terms = termsIfValid(row.name, row.given());
    const fields = terms?.hidden.length === 0 ? terms.fields : {};
    return {
      known: telling
        .map((field) => [field, fields[field]] as const)
        .filter(([field, value]) =>
          field === 'botResponse' ? typeof value === 'string' : value !== undefined,
        )
        .filter(([, value]) => !holdsUnknown(value)),
      followed: partner && {
        before: row,
        now: partner,
        edited: fingerprintOf(row) !== fingerprintOf(partner),
      },
    };
  });
  return (recorded) => {
    const fitting = rows
      .filter(({ known }) => known.every(([field, value]) => isDeepStrictEqual(value, recorded[field])))
      .map(({ followed }) => followed);
    return fitting.length === 1 || fitting.every((row) => row?.edited === false) ? fitting[0] : undefined;
  };
}
