import type { EntryOf } from '../records/cache-entry.js';
import { JudgeError, toErrorRecord } from '../records/errors.js';
import type { RecordedInput } from '../records/input.js';
import { sumCosts, type Verdict, type Vote } from '../records/verdict.js';
import { type CacheKey, cacheKey } from '../store/cache.js';
import { cancelled } from './in-flight.js';
import type { Judgement } from './judgement.js';
import type { Juror } from './panel.js';
import { tally } from './tally.js';

/** Casts `samples` votes per juror side by side, and tallies them. One voter's error is only that vote's. */
export async function holdVote(
  input: RecordedInput,
  panel: readonly Juror[],
  judgement: Judgement,
  cast: (juror: Juror, sample: number) => Promise<Omit<Vote, 'model' | 'sample'>>,
): Promise<Verdict> {
  const votes = await Promise.all(
    panel.flatMap((juror) =>
      Array.from({ length: input.samples ?? 1 }, async (_, sample): Promise<Vote> => {
        const voter = { model: juror.model.id, sample };
        try {
          const vote = await cast(juror, sample);
          juror.remember();
          return { ...voter, ...vote };
        } catch (error) {
          const isAlone = panel.length === 1 && (input.samples ?? 1) === 1;
          if (isAlone || !(error instanceof JudgeError) || error.code === 'NEWER_FORMAT') throw error;
          return { ...voter, cached: false, error: toErrorRecord(error) };
        }
      }),
    ),
  );
  if (judgement.signal?.aborted) throw cancelled();
  return tally(input, votes, sumCosts(judgement.costs));
}

/** Names a vote by who casts it and by what they are `asked`. */
export function voteKey<Kind extends 'vote' | 'custom'>(
  kind: Kind,
  juror: Juror,
  sample: number,
  ...asked: unknown[]
): CacheKey<Kind> {
  return cacheKey(kind, juror.model.id, sample, ...asked);
}

type Ballot = Pick<EntryOf<'vote'>, 'model' | 'sample' | 'build' | 'origin' | 'at' | 'input'>;

/** What every cached vote says of who cast it, and on what. */
export function ballotOf(input: RecordedInput, juror: Juror, sample: number, { origin }: Judgement): Ballot {
  return { model: juror.model.id, sample, build: juror.build, origin, at: Date.now(), input };
}
