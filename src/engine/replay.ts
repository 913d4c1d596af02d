import type { CacheEntry, EntryOf } from '../records/cache-entry.js';
import { JudgeError } from '../records/errors.js';
import { type CacheKey, readCache, writeCache } from '../store/cache.js';
import { shareInFlight } from './in-flight.js';
import type { Judgement } from './judgement.js';

export interface Question<Kind extends CacheEntry['kind']> {
  key: CacheKey<Kind>;
  /** Names what is missing when a replay misses. */
  describe: string;
  /** The build of the model that is asked. Two servers can give their models one id, and must not share a call. */
  build?: string;
  /** Whether a cached entry still holds. */
  isCurrent?(entry: EntryOf<Kind>): boolean;
  ask(signal: AbortSignal): Promise<NoInfer<EntryOf<Kind>>>;
}

/** Answers from the cache where the mode allows, and otherwise asks and caches. An error is never cached. */
export async function replayOrAsk<Kind extends CacheEntry['kind']>(
  { project: { root }, cache, signal }: Judgement,
  question: Question<Kind>,
): Promise<{ entry: EntryOf<Kind>; cached: boolean }> {
  // A refresh reads too, so that it never writes over a newer release's file.
  const stored = cache === 'off' ? undefined : readCache(root, question.key);
  if (
    stored &&
    cache !== 'refresh' &&
    isOfBuild(stored, question.build) &&
    (question.isCurrent?.(stored) ?? true)
  )
    return { entry: stored, cached: true };
  if (cache === 'only') {
    throw new JudgeError(
      'CACHE_MISS',
      `JUDGE_CACHE=only, and the cache does not hold ${question.describe}. Run once with JUDGE_CACHE=on to record it.`,
    );
  }
  const { value, joined } = await shareInFlight(
    `${cache} ${question.key.file} ${question.build} ${root}`,
    signal,
    async (shared) => {
      const entry = await question.ask(shared);
      if (cache !== 'off') writeCache(root, question.key, entry);
      return entry;
    },
  );
  return { entry: value, cached: joined };
}

/** A vote of another build of the model, such as one since pulled again, is a miss. */
function isOfBuild(entry: CacheEntry, build: string | undefined): boolean {
  return build === undefined || ('build' in entry && entry.build === build);
}
