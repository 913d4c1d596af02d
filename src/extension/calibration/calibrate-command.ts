import type * as vscode from 'vscode';
import { calibrate, type RunKeeper } from '../../calibration/calibrate.js';
import { countedCases } from '../../calibration/scope.js';
import type { Project } from '../../project/project.js';
import { JudgeError } from '../../records/errors.js';
import { assertTrusted } from '../actions/actions.js';
import { pickMany } from '../actions/pickers.js';
import { datasetOf, textOnScreen } from '../datasets/dataset-files.js';
import { anotherModel, idsOf, modelChoices } from '../models/model-choices.js';
import { pickDataset } from '../panels/pick-dataset.js';
import type { Panels } from '../panels/register-panels.js';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import { rootOf } from '../workspace/workspace-results.js';
import { reportTo } from './progress.js';

const title = 'Calibrate';

/** The calls stay in the host, which has the editor's own models and its proxy settings. */
const keeper: RunKeeper = {
  readRunOutcomes: (...args) => inWorker('readRunOutcomes', ...args),
  writeRun: (...args) => inWorker('writeRun', ...args),
  reportOf: (...args) => inWorker('reportOf', ...args),
};

/** Measures the picked judges on a dataset as it stands on screen. */
export function registerCalibrate(services: Services, panels: Panels): void {
  const { actions, context } = services;
  actions.command('calibrate', async (given?: unknown) => {
    assertTrusted();
    const uri = datasetOf(given) ?? (await pickDataset(services, title));
    if (!uri) return;
    const root = rootOf(uri);
    const models = await pickJudges(context.workspaceState, await services.openProject(root));
    if (!models) return;

    const { text, file } = textOnScreen(uri);
    const datasets = [await inWorker('parseDataset', text, file)];
    if (countedCases(datasets).length === 0) {
      const review = { title: 'Review Labels', command: 'judgeLens.reviewLabels', arguments: [uri] };
      return actions.notify(
        'Warning',
        'This dataset has no reviewed label, so there is nothing to measure against.',
        review,
      );
    }
    const project = await services.openProject(root);
    const report = await actions.withProgress('Calibrating', (signal, progress) =>
      calibrate(
        {
          project,
          datasets,
          judges: models.map((model) => ({ model })),
          signal,
          onProgress: reportTo(progress),
        },
        keeper,
      ),
    );
    services.log.info(report.summary);
    if (report.reports.some(({ judged }) => judged > 0)) return panels.showCalibration(root, report.datasets);
    // Such a run is not recorded, so the report would show the one before it.
    const error = report.reports.flatMap(({ results }) => results).find((result) => result.error)?.error;
    throw new JudgeError(
      error?.code ?? 'UNEXPECTED',
      `No case could be judged, so nothing was measured or recorded. ${error?.message ?? report.summary}`,
    );
  });
}

/** The last choice is ticked. Where that was the project's own judge, it follows the project. */
async function pickJudges(memory: vscode.Memento, project: Project): Promise<string[] | undefined> {
  const key = `judges ${project.root}`;
  const own = project.settings('JUDGE_MODEL')?.value;
  const last = memory.get<{ own?: string; models: string[] }>(key);
  const ticked = (last?.models ?? [own]).flatMap((id) => (id === last?.own ? own : id) ?? []);
  const items = modelChoices(project, { editor: true, remembered: ticked }).then((choices) => [
    ...choices.map((choice) => ({ ...choice, picked: ticked.includes(choice.id ?? '') })),
    anotherModel,
  ]);
  const options = { title, placeHolder: 'Which judges? Each is measured by itself' };
  const models = await idsOf(await pickMany(items, options), title);
  if (models) await memory.update(key, { own, models });
  return models;
}
