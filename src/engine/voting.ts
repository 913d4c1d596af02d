import type { EntryOf } from '../records/cache-entry.js';
import { JudgeError, toErrorRecord } from '../records/errors.js';
import type { RecordedInput } from '../records/input.js';
import type { Seat } from '../records/seat.js';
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
        const voter = { model: juror.model.id, sample, ...seatTakenBy(juror) };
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

/** Names a vote by who casts it and by what they are `asked`. The judge's name and cut change no answer, and are left out. */
export function voteKey<Kind extends 'vote' | 'custom'>(
  kind: Kind,
  juror: Juror,
  sample: number,
  ...asked: unknown[]
): CacheKey<Kind> {
  const { modelId, variant } = juror;
  return cacheKey(kind, variant === undefined ? modelId : [modelId, variant], sample, ...asked);
}

type Ballot = Omit<EntryOf<'custom'>, 'kind' | 'result'>;

/** What every cached vote says of who cast it, and on what. */
export function ballotOf(input: RecordedInput, juror: Juror, sample: number, { origin }: Judgement): Ballot {
  const { model, isNamed, cut, variant, build } = juror;
  const voter = { model: model.id, ...seatTakenBy(juror), ...(isNamed && { cut }), variant, build };
  return { ...voter, sample, origin, at: Date.now(), input };
}

function seatTakenBy({ isNamed, modelId, destination }: Juror): Seat {
  return { ...(isNamed && { modelId }), destination };
}
