import { type Job, judgeMany } from '../../calibration/judge-many.js';
import type { RunOptions } from '../../engine/judgement.js';
import { verdictEnding } from '../../matchers/ending.js';
import type { Project } from '../../project/project.js';
import { type CacheMode, cacheModeOf } from '../../project/run-settings.js';
import { type ErrorRecord, JudgeError } from '../../records/errors.js';
import type { ResultDraft } from '../../store/results.js';
import type { Services } from '../services.js';
import { titleOf } from '../verdicts/wording.js';
import type { Change } from './changes.js';
import type { Plan } from './plan.js';

/** One lens can stand for every test that shares a wrapper, and calls cost money. */
const mostUnasked = 20;

/** Asks again and replaces what was cached, unless the project keeps no cache. */
export function freshCacheMode({ settings }: Project): CacheMode {
  return cacheModeOf(settings) === 'off' ? 'off' : 'refresh';
}

export interface Judging {
  title: string;
  optionsFor(project: Project): RunOptions;
  onVerdict?(plan: Plan, judged: ResultDraft): void;
}

/** Judges the plans under one progress notice. Where the judge gives no verdict, its error is shown and no result changes. */
export async function judgePlans(
  services: Services,
  plans: readonly Plan[],
  judging: Judging,
): Promise<Change[]> {
  const question = `This judges ${plans.length.toLocaleString('en')} responses again.`;
  if (plans.length > mostUnasked && !(await services.actions.confirm(question, 'Judge All'))) return [];
  const changes: Change[] = [];
  const places = new Map(plans.map((plan, place) => [plan, place]));
  const errors: ErrorRecord[] = [];
  await services.actions.withProgress(judging.title, async (signal, progress) => {
    // A wrapper that packages share has results in each of them.
    for (const root of new Set(plans.map((plan) => plan.root))) {
      const project = await services.openProject(root);
      const jobs = plans.filter((plan) => plan.root === root) as (Plan & Job)[];
      await judgeMany(
        jobs,
        { ...judging.optionsFor(project), project, signal, explains: true },
        (plan, { verdict, error }) => {
          if (plans.length > 1) progress.report({ increment: 100 / plans.length });
          if (!verdict) return void errors.push(error);
          const after = { ...plan.draft, ...verdictEnding(project, verdict, plan.draft.negated) };
          judging.onVerdict?.(plan, after);
          changes[places.get(plan) as number] = { title: titleOf(after), before: plan.before, after };
        },
      );
    }
  });
  const [first] = errors;
  const share = plans.length > 1 ? `${errors.length} of ${plans.length} could not be judged. ` : '';
  if (first) services.actions.report(new JudgeError(first.code, share + first.message));
  return changes.filter(Boolean);
}
