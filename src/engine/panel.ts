import { isDeepStrictEqual } from 'node:util';
import type { Policy } from '../project/policy.js';
import { type JudgeModel, modelOver, openModel } from '../providers/judge-model.js';
import { discoverModel, namedModel } from '../providers/routing.js';
import type { CacheEntry, EntryOf } from '../records/cache-entry.js';
import { JudgeError } from '../records/errors.js';
import type { Grading, RecordedInput } from '../records/input.js';
import type { ModelFacts } from '../records/provider.js';
import { type CacheKey, cacheKey, readCache, writeCache } from '../store/cache.js';
import type { Judgement } from './judgement.js';

const defaultCut = 0.6;
/** Below this size, reasoned grading was measured near chance. */
const smallestReasoner = 3e9;

/** One model of the panel, and how it is graded. */
export interface Juror {
  model: JudgeModel;
  grading: Grading;
  cut: number;
  build?: string;
  /** Caches what a replay with no server needs in order to seat this juror again. */
  remember(): void;
}

/** The probability above which a direct judge's requirement is met. */
export function cutOf(policy: Pick<Policy, 'judges'>, model: string): number {
  return policy.judges?.[model]?.cut ?? defaultCut;
}

/** The panel in the order of its ids, so that the order of a jury never matters. */
export async function seatPanel(input: RecordedInput, judgement: Judgement): Promise<Juror[]> {
  const named =
    input.jury?.toSorted() ?? input.model ?? (await namedModel(judgement.project, input.tier))?.id;
  if (named !== undefined) return Promise.all([named].flat().map((id) => seat(id, judgement)));
  return [await seatDiscovered(input, judgement)];
}

async function seatDiscovered(input: RecordedInput, judgement: Judgement): Promise<Juror> {
  const need = { tier: input.tier, vision: input.image !== undefined };
  const key = cacheKey('choice', need);
  const remembered = recall(judgement, key);
  if (judgement.cache === 'only') {
    if (remembered) return seat(remembered.model, judgement);
    throw new JudgeError(
      'CACHE_MISS',
      'JUDGE_CACHE=only, and no judge is named. Set JUDGE_MODEL to the model that filled the cache.',
    );
  }
  let id: string;
  try {
    ({ id } = await discoverModel(judgement.project, need));
  } catch (error) {
    if (!remembered) throw error;
    return { ...(await seat(remembered.model, judgement)), model: replayingOnly(remembered.model, error) };
  }
  const juror = await seat(id, judgement);
  return {
    ...juror,
    remember() {
      juror.remember();
      update(judgement, key, remembered, { kind: 'choice', model: id });
    },
  };
}

async function seat(id: string, judgement: Judgement): Promise<Juror> {
  const { project } = judgement;
  const given = judgement.providers?.get(id);
  const model = given ? modelOver(project, id, given) : await openModel(project, id);
  const policy = await project.policy();
  const key = cacheKey('facts', id);
  const remembered = model.describe && recall(judgement, key);
  let live: ModelFacts | undefined;
  let unavailable: JudgeModel | undefined;
  try {
    // An app's model is described with no server, and only its build tells it from a namesake.
    if (given || judgement.cache !== 'only') live = await model.describe?.(judgement.signal);
  } catch (error) {
    // Cached votes of any build still replay, and the rest of a jury may outweigh this juror.
    unavailable = replayingOnly(id, error);
  }
  const parameters = (live ?? remembered?.facts)?.parameters;
  const isSmall = parameters !== undefined && parameters < smallestReasoner;
  return {
    model: unavailable ?? model,
    grading: judgement.grading ?? policy.judges?.[id]?.grading ?? (isSmall ? 'direct' : 'reasoned'),
    cut: cutOf(policy, id),
    build: live?.build,
    remember() {
      if (parameters !== undefined)
        update(judgement, key, remembered, { kind: 'facts', model: id, facts: { parameters } });
    },
  };
}

/** A model whose cached votes stand, and which gives `error` when it has to be asked. */
function replayingOnly(id: string, error: unknown): JudgeModel {
  return { id, ask: () => Promise.reject(error as Error) };
}

function recall<Kind extends 'facts' | 'choice'>(
  judgement: Judgement,
  key: CacheKey<Kind>,
): EntryOf<Kind> | undefined {
  return judgement.cache === 'off' ? undefined : readCache(judgement.project.root, key);
}

function update(
  judgement: Judgement,
  key: CacheKey<'facts' | 'choice'>,
  before: CacheEntry | undefined,
  entry: CacheEntry,
): void {
  if (judgement.cache === 'off' || isDeepStrictEqual(before, entry)) return;
  // On a first run, another vote has usually written it since this juror was seated.
  if (!isDeepStrictEqual(recall(judgement, key), entry)) writeCache(judgement.project.root, key, entry);
}
