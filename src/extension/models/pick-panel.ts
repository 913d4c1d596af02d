import { judgeName } from '../../calibration/judges.js';
import type { Project } from '../../project/project.js';
import type { JudgeSpec } from '../../records/calibration.js';
import { pickMany, pickOne } from '../actions/pickers.js';
import { anotherModel, idsOf, modelChoices, type ModelItem } from './model-choices.js';

const samples: ModelItem = {
  label: '$(layers) Several samples…',
  description: 'one model votes more than once',
};
const jury: ModelItem = {
  label: '$(organization) A jury…',
  description: 'several models vote, and the majority decides',
};

/** Asks who should judge a trial: one model, several samples of one, or a jury. */
export async function pickPanel(project: Project): Promise<{ name: string; spec: JudgeSpec } | undefined> {
  const spec = await pickSpec(project, 'Re-judge with');
  return spec && { name: judgeName(spec), spec };
}

async function pickSpec(project: Project, title: string): Promise<JudgeSpec | undefined> {
  const models = modelChoices(project, { editor: true }).then((choices) => [...choices, anotherModel]);
  const first = await pickOne<ModelItem>(
    models.then((choices) => [...choices, samples, jury]),
    { title, placeHolder: "A trial: the test's verdict stays as it is" },
  );
  if (first === jury) {
    const options = { title, placeHolder: 'Pick the jurors' };
    const ids = await idsOf(await pickMany(models, options), title);
    return ids && { jury: ids };
  }
  const picked = first === samples ? await pickOne(models, { title, placeHolder: 'Which model?' }) : first;
  const [model] = (await idsOf(picked && [picked], title)) ?? [];
  if (!model || first !== samples) return model ? { model } : undefined;
  const counts = [3, 5, 7].map((count) => ({ label: `${count} samples`, count }));
  const chosen = await pickOne(counts, { title, placeHolder: 'How many?' });
  return chosen && { model, samples: chosen.count };
}
