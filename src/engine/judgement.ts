import type { Project } from '../project/project.js';
import type { CacheMode } from '../project/run-settings.js';
import type { AppProvider } from '../providers/routes.js';
import type { Origin } from '../records/cache-entry.js';
import type { Grading } from '../records/input.js';
import type { Cost } from '../records/verdict.js';
import { projectAt } from '../project/project.js';
import { cacheModeOf } from '../project/run-settings.js';

/** How a judgement is run, as opposed to what is judged. */
export interface RunOptions {
  /** By default, the project of the working directory. */
  project?: Project;
  signal?: AbortSignal;
  /** Overrides `JUDGE_CACHE`. */
  cache?: CacheMode;
  /** Overrides the config file and the default for the model's size. */
  grading?: Grading;
  /** Whether someone will read a fail, which is then worth the calls that have a direct judge explain it. */
  explains?: boolean;
  /** By default `test`. */
  origin?: Origin;
  /** What image paths are relative to. By default, the project's root. */
  imageFolder?: string;
  /** Providers for model ids that routing does not know, such as an app's own `LanguageModel`. */
  providers?: ReadonlyMap<string, AppProvider>;
}

/** The options of one judgement with their defaults filled in, and what it has spent so far. */
export interface Judgement extends RunOptions {
  project: Project;
  cache: CacheMode;
  origin: Origin;
  costs: Cost[];
}

export function startJudgement(options: RunOptions): Judgement {
  const project = options.project ?? projectAt();
  return {
    ...options,
    project,
    cache: options.cache ?? cacheModeOf(project.settings),
    origin: options.origin ?? 'test',
    costs: [],
  };
}
