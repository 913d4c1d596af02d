import type { Project } from '../project/project.js';
import { type CaseDraft, labelOf } from '../records/dataset.js';
import { placeOf, recordedVerdicts } from './recorded.js';

/** Drafts a case from each verdict that tests were given, least certain first. `addCases` leaves out the repeats. */
export async function harvestDrafts(project: Project): Promise<CaseDraft[]> {
  return (await recordedVerdicts(project))
    .sort((a, b) => a.verdict.certainty - b.verdict.certainty)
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
