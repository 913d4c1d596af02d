import * as vscode from 'vscode';
import type { ProbeReport } from '../../calibration/probe/run.js';
import { JudgeError } from '../../records/errors.js';
import { probesFile, recordProbes } from '../../report/probes.js';
import { datasetOf } from '../datasets/dataset-files.js';
import type { Services } from '../services.js';
import { keyOf, type ResultRef } from '../workspace/project-results.js';
import { runKeyOf } from './calibration-feed.js';
import { exportReport } from './export-report.js';
import { labelReviewProvider, labelReviewViewType } from './label-review.js';
import { pickDataset } from './pick-dataset.js';
import { ReportPanel, reportViewType } from './report-panel.js';

/** How other features open the report. */
export interface Panels {
  /** Opens it beside the active editor, which keeps the focus. */
  revealResult(result: ResultRef): void;
  /** Shows the recorded run on these datasets, given as in `CalibrationReport.datasets`. */
  showCalibration(root: string, datasets: readonly string[]): void;
  /** Records a probe run, and shows it. */
  showProbes(root: string, report: ProbeReport): void;
}

/** Registers the report, the label editor and their commands. */
export function registerPanels(services: Services): Panels {
  const { context, actions } = services;
  let report: ReportPanel | undefined;
  const adopt = (panel: vscode.WebviewPanel): ReportPanel => {
    const adopted = new ReportPanel(services, panel);
    panel.onDidDispose(() => (report = report === adopted ? undefined : report));
    void actions.attempt(() => adopted.serve());
    return (report = adopted);
  };
  const open = (beside: boolean): ReportPanel => {
    report?.panel.reveal(undefined, true);
    const viewColumn =
      beside && vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const opened =
      report ??
      adopt(
        vscode.window.createWebviewPanel(
          reportViewType,
          'Judge Report',
          { viewColumn, preserveFocus: true },
          { enableFindWidget: true },
        ),
      );
    if (!beside) opened.focus.request();
    return opened;
  };

  actions.command('openReport', () => void open(false));
  actions.command('exportReport', () => exportReport(services));
  actions.command('reviewLabels', async (given?: unknown) => {
    const uri = datasetOf(given) ?? (await pickDataset(services, 'Review Labels'));
    if (uri) await vscode.commands.executeCommand('vscode.openWith', uri, labelReviewViewType);
  });
  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(reportViewType, {
      deserializeWebviewPanel: (panel) => Promise.resolve(void adopt(panel)),
    }),
    vscode.window.registerCustomEditorProvider(labelReviewViewType, labelReviewProvider(services), {
      webviewOptions: { enableFindWidget: true },
    }),
  );
  return {
    revealResult: (result) => open(true).show('results', keyOf(result)),
    showCalibration: (root, datasets) => open(false).show('calibration', runKeyOf(root, datasets)),
    showProbes(root, probed) {
      if (!recordProbes(root, probed)) {
        throw new JudgeError(
          'STORAGE',
          `${probed.summary} The details could not be written to ${probesFile}.`,
        );
      }
      open(false).show('probes');
    },
  };
}
