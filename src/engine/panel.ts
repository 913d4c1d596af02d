import { isDeepStrictEqual } from 'node:util';
import { ollamaCloud } from '../providers/built-in.js';
import { type JudgeModel, openModel } from '../providers/judge-model.js';
import { discoverModel, namedModel } from '../providers/routing.js';
import type { CacheEntry, EntryOf } from '../records/cache-entry.js';
import { invalidInput, JudgeError } from '../records/errors.js';
import type { Grading, RecordedInput, Style } from '../records/input.js';
import type { ModelFacts } from '../records/provider.js';
import type { Destination } from '../records/seat.js';
import { type CacheKey, cacheKey, readCache, writeCache } from '../store/cache.js';
import { digest } from '../store/digest.js';
import { defaultGrading, smallestLean } from './grading/defaults.js';
import type { Judgement } from './judgement.js';

export const defaultCut = 0.6;

/** A judge as one resolved value: a model, the way that it is asked, and where it is. */
export interface Juror {
  /** Its `id` is the judge's name, and it applies the judge's settings to every prompt. */
  model: JudgeModel;
  /** The model behind the name, in the spelling that its votes are cached under. */
  modelId: string;
  isNamed: boolean;
  grading: Grading;
  style?: Style;
  /** The probability above which a direct judge's requirement is met. */
  cut: number;
  /** Stands for all that can change an answer, beside `modelId` and the prompt. Absent for a model as it comes. */
  variant?: string;
  build?: string;
  destination: Destination;
  staysOnMachine: boolean;
  /** Caches what a replay with no server needs in order to seat this juror again. */
  remember(): void;
}

/** The panel in the order of its names, so that the order of a jury never matters. */
export async function seatPanel(input: RecordedInput, judgement: Judgement): Promise<Juror[]> {
  const named =
    input.jury?.toSorted() ?? input.model ?? (await namedModel(judgement.project, input.tier))?.id;
  if (named === undefined) return [await seatDiscovered(input, judgement)];
  const panel = await Promise.all([named].flat().map((name) => seat(name, input, judgement)));
  assertDistinct(panel);
  return panel;
}

/** Two names for one judge would share a cached vote, which would then count twice. */
function assertDistinct(panel: readonly Juror[]): void {
  const seen = new Map<string, string>();
  for (const { model, modelId, variant, grading, cut } of panel) {
    const voter = JSON.stringify([modelId, variant, grading === 'direct' && cut]);
    const twin = seen.get(voter);
    if (twin !== undefined) {
      throw invalidInput(
        `${twin} and ${model.id} in this jury are the same model, asked in the same way. Use samples for more votes from one judge.`,
      );
    }
    seen.set(voter, model.id);
  }
}

async function seatDiscovered(input: RecordedInput, judgement: Judgement): Promise<Juror> {
  const need = { tier: input.tier, vision: input.image !== undefined };
  const key = cacheKey('choice', need);
  const remembered = recall(judgement, key);
  if (judgement.cache === 'only') {
    if (remembered) return seat(remembered.model, input, judgement);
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
    return {
      ...(await seat(remembered.model, input, judgement)),
      model: replayingOnly(remembered.model, error),
    };
  }
  const juror = await seat(id, input, judgement);
  return {
    ...juror,
    remember() {
      juror.remember();
      update(judgement, key, remembered, { kind: 'choice', model: id });
    },
  };
}

async function seat(name: string, input: RecordedInput, judgement: Judgement): Promise<Juror> {
  const model = await openModel(judgement.project, name, judgement.providers?.get(name));
  const { definition, route, tuning } = model;
  const { id, setUp } = route;
  const key = cacheKey('facts', id);
  const remembered = model.describe && recall(judgement, key);
  let live: ModelFacts | undefined;
  let unavailable: JudgeModel | undefined;
  try {
    if (route.describes === 'always' || judgement.cache !== 'only')
      live = await model.describe?.(judgement.signal);
  } catch (error) {
    // Cached votes of any build still replay, and the rest of a jury may outweigh this juror.
    unavailable = replayingOnly(name, error);
  }
  const parameters = (live ?? remembered?.facts)?.parameters;
  const grading = judgement.grading ?? definition.grading ?? defaultGrading(parameters, input, tuning);
  return {
    model: unavailable ?? model,
    modelId: id,
    isNamed: definition.definedBy !== undefined,
    grading,
    style: grading === 'direct' && (parameters ?? 0) >= smallestLean ? 'lean' : undefined,
    cut: definition.cut ?? defaultCut,
    variant: (setUp ?? tuning) === undefined ? undefined : digest(JSON.stringify([setUp, tuning])),
    build: live?.build ?? route.build,
    destination: live?.cloud ? ollamaCloud : route.destination,
    staysOnMachine: route.staysOnMachine === true && !live?.cloud,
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
