import type { Project } from '../project/project.js';
import { type CaseDraft, labelOf } from '../records/dataset.js';
import { placeOf, recordedVerdicts } from './recorded.js';

/** Drafts a case from each material that tests judged, least certain first. Pass them to `addCases`. */
export async function harvestDrafts(project: Project): Promise<CaseDraft[]> {
  const seen = new Set<string>();
  return (await recordedVerdicts(project))
    .sort((a, b) => a.verdict.certainty - b.verdict.certainty)
    .filter(({ key }) => !seen.has(key) && seen.add(key))
    .map(({ name, verdict, result }) => ({
      name,
      expected: labelOf(verdict),
      reviewed: false,
      input: verdict.input,
      judgeSaid: labelOf(verdict),
      judgeReasoning: verdict.reasoning,
      certainty: verdict.certainty,
      source: result && placeOf(result),
    }));
}
