import { randomUUID } from 'node:crypto';
import { addressOf, languageModelId, providerOver } from '../providers/ai-sdk/language-model.js';
import { isUnnamedMock, visibleSetUp, writtenSetUp } from '../providers/ai-sdk/model-set-up.js';
import type { AppProvider } from '../providers/routes.js';
import { invalidInput } from '../records/errors.js';
import type { JudgeInput } from '../records/input.js';
import { type AppLanguageModel, isLanguageModel } from '../records/language-model.js';
import { digest } from '../store/digest.js';
import { filled, parseGiven } from './arguments.js';

/** One of Judge Lens's own models, from `judgeModel`, or a model that `judgeVariant` has named. */
export interface ConfiguredJudge {
  readonly kind: 'judge-lens';
  readonly id: string | undefined;
}

/** Who judges: the app's own `LanguageModel`, or `judgeModel(id)`. */
export type Judge = AppLanguageModel | ConfiguredJudge;

/**
 * A judge by its name in the config file, or from a model id such as `local/qwen3.5:4b`, with the project's keys.
 * Without an id it is the judge that the matchers would use.
 */
export function judgeModel(id?: string): ConfiguredJudge {
  return { kind: 'judge-lens', id: parseGiven(filled.optional(), id, 'judgeModel') };
}

/**
 * Names a `LanguageModel` whose set-up cannot be seen, such as one with middleware, so that its votes are
 * cached from run to run. Change the name whenever that set-up changes.
 */
export function judgeVariant(name: string, model: AppLanguageModel): ConfiguredJudge {
  const variant = parseGiven(filled, name, 'The name of judgeVariant');
  return { kind: 'judge-lens', ...wrap(checkedModel(model, 'The model of judgeVariant'), variant) };
}

interface Seat {
  id: string | undefined;
  provider?: AppProvider;
}

/** The judges of one check, as the engine takes them. */
export interface Panel {
  voters: Pick<JudgeInput, 'model' | 'jury'>;
  providers: Map<string, AppProvider>;
}

/** Calls through one provider share one queue, so each model is wrapped once. */
const wrapped = new WeakMap<AppLanguageModel, Seat>();
let unnamedMocks = 0;

function wrap(model: AppLanguageModel, variant?: string): Seat {
  const suffix = variant ?? (isUnnamedMock(model) ? ++unnamedMocks : undefined);
  const id = `${languageModelId(model)}${suffix ? `#${suffix}` : ''}`;
  const build = variant ?? buildOf(model);
  return {
    id,
    provider: {
      ...providerOver(model),
      address: addressOf(model),
      describe: () => Promise.resolve({ build }),
    },
  };
}

/** A model whose set-up cannot be seen gets a build of its own, and so replays no votes but its own. */
function buildOf(model: AppLanguageModel): string {
  const setUp = isUnnamedMock(model) ? undefined : (visibleSetUp(model) ?? writtenSetUp(model));
  return setUp === undefined ? randomUUID() : digest(setUp);
}

function checkedModel(given: unknown, field: string): AppLanguageModel {
  if (isLanguageModel(given)) return given;
  throw invalidInput(
    `${field} must be an AI SDK LanguageModel from ai 6 or 7, or judgeModel('<id>'). The agent's own model is never used in its place.`,
  );
}

function seatOf(given: unknown, field: string): Seat {
  if (typeof given === 'string') {
    throw invalidInput(
      `${field} is a string, and strings are not resolved. Pass an AI SDK LanguageModel from your provider, or judgeModel('<id>') from judge-lens/agent.`,
    );
  }
  if ((given as Partial<ConfiguredJudge> | null)?.kind === 'judge-lens') return given as ConfiguredJudge;
  const model = checkedModel(given, field);
  const seat = wrapped.get(model) ?? wrap(model);
  wrapped.set(model, seat);
  return seat;
}

/** Seats a check's `jury`, or else the eval's `judge`. */
export function panelOf(judge: unknown, jury?: readonly unknown[]): Panel {
  const seats = jury?.map((juror, index) => seatOf(juror, `jury[${index}]`)) ?? [seatOf(judge, 'judge')];
  const providers = new Map(seats.flatMap(({ id, provider }) => (id && provider ? [[id, provider]] : [])));
  if (!jury) return { voters: { model: seats[0]?.id }, providers };
  const ids = seats.flatMap(({ id }) => id ?? []);
  if (new Set(ids).size < seats.length) {
    throw invalidInput(
      'Each judge in a jury needs an id of its own. Use samples for more votes from one model, and judgeVariant(name, model) to name a variant.',
    );
  }
  return { voters: { jury: ids }, providers };
}
