import { checkInput } from '../engine/input/check-input.js';
import type { Project } from '../project/project.js';
import { namedModel } from '../providers/routing.js';
import type { JudgeSpec } from '../records/calibration.js';

/** The judges checked, each once, with the project's named model filled in where one names none. */
export async function resolveJudges(project: Project, specs: readonly JudgeSpec[]): Promise<JudgeSpec[]> {
  const named = (await namedModel(project))?.id;
  const resolved = specs.map(({ grading, ...panel }): JudgeSpec => {
    // The engine's own rules for a panel, applied before any judge is paid.
    checkInput({ botResponse: '', rubric: 'Any.', ...panel }, project.root);
    const { jury, model = jury ? undefined : named, samples } = panel;
    return { model, jury: jury?.toSorted(), samples: samples === 1 ? undefined : samples, grading };
  });
  return [...new Map(resolved.map((spec) => [JSON.stringify(spec), spec])).values()];
}

/** A judge in words. `discovered` are the models that answered for a judge that names none. */
export function judgeName(
  { model, jury, samples, grading }: JudgeSpec,
  discovered: readonly string[] = [],
): string {
  const who = model ?? jury?.join(' + ') ?? (discovered.toSorted().join(', ') || 'the default judge');
  return `${who}${samples ? ` ×${samples}` : ''}${grading ? ` (${grading})` : ''}`;
}
