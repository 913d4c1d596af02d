import { dirname, join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { judge } from '../../engine/judge.js';
import type { CalibrationRun } from '../../records/calibration.js';
import type { Dataset } from '../../records/dataset.js';
import { invalidInput } from '../../records/errors.js';
import { type LabelChange, type RunCase, runCaseKey } from '../../records/messages.js';
import { caseDetailOf, openRun, type OpenRun, type PlacedRun, titleOf } from '../../report/calibration.js';
import { readRun, readRuns, writeRun } from '../../store/calibration-runs.js';
import { folders } from '../../store/judge-folder.js';
import { freshCacheMode } from '../rejudge/judge-plans.js';
import type { Services } from '../services.js';
import { stampOf } from '../workspace/record-folder.js';
import { caseIn, datasetAt, editCase, openDocumentAt, showLine } from './documents.js';
import type { Send } from './page.js';
import { folderOf } from './results-feed.js';

/** Names the last run on some datasets, which are relative to the root as a run records them. */
export function runKeyOf(root: string, datasets: readonly string[]): string {
  return JSON.stringify([root, datasets.toSorted()]);
}

/** Keeps a page's calibration figures in step with the recorded runs and with the labels on screen. */
export class CalibrationFeed {
  private runs: PlacedRun[] = [];
  private shown: (PlacedRun & OpenRun) | undefined;
  private wanted: string | undefined;
  private stamps = { runs: '', datasets: '' };

  constructor(
    private readonly services: Services,
    private readonly send: Send,
  ) {}

  /** Without a key, the newest run. */
  show(key: string | undefined): Promise<void> {
    this.wanted = key;
    return this.sync(true);
  }

  /** Costs a few file stats unless something changed. */
  async sync(force: boolean = false): Promise<void> {
    await this.services.results.ready;
    const roots = this.services.results.projects.map(({ root }) => root);
    const runs = roots.map((root) => stampOf(join(root, folders.calibration))).join();
    const runsChanged = force || runs !== this.stamps.runs;
    // Noted first, so that a run that cannot be read is reported once.
    this.stamps.runs = runs;
    if (runsChanged) this.runs = roots.flatMap(runsIn).sort((a, b) => b.run.at - a.run.at);
    const placed = this.runs.find(({ key }) => key === this.wanted) ?? this.runs[0];
    const datasets =
      placed?.run.datasets.map((file) => datasetStamp(resolve(placed.root, file))).join() ?? '';
    if (!runsChanged && datasets === this.stamps.datasets) return;
    this.stamps.datasets = datasets;
    this.shown = placed && { ...placed, ...openRun(placed, (file) => datasetAt(resolve(placed.root, file))) };
    const listed = this.runs.map((run) => ({ key: run.key, title: titleOf(run) }));
    await this.send({ type: 'calibration', runs: listed, shown: this.shown?.view });
  }

  /** The dataset on show, if the run has just one. */
  get dataset(): vscode.Uri | undefined {
    const [only, other] = this.shown?.datasets ?? [];
    return only && !other ? vscode.Uri.file(only.file) : undefined;
  }

  async sendCase(target: RunCase): Promise<void> {
    const { key, root = '', report, datasets = [] } = this.shown ?? {};
    const result = report?.reports[target.judge]?.results.find(
      ({ dataset, index }) => dataset === target.dataset && index === target.index,
    );
    if (key !== target.run || !result) return;
    await this.send({ type: 'case', key: runCaseKey(target), detail: caseDetailOf(root, datasets, result) });
  }

  async goTo(target: RunCase): Promise<void> {
    const { dataset } = this.find(target);
    await showLine(vscode.Uri.file(dataset.file), caseIn(dataset, target).line, vscode.ViewColumn.One);
  }

  async change(target: RunCase, change: LabelChange): Promise<void> {
    const document = await vscode.workspace.openTextDocument(this.find(target).dataset.file);
    await editCase(this.services, document, target, change);
    await this.sync();
  }

  /** Asks the run's judge again, past the cache, and records the new answer in the run. */
  async rejudge(target: RunCase): Promise<void> {
    const { root, run, dataset } = this.find(target);
    const { name, input } = caseIn(dataset, target);
    const { spec, answers } = run.judges[target.judge] ?? missingRun();
    const { grading, ...panel } = spec;
    // A judge that was discovered rather than named must be the same one now.
    const discovered = answers.find(({ verdict }) => verdict?.votes.length)?.verdict?.votes[0]?.model;
    if (!panel.jury) panel.model ??= discovered;
    const project = await this.services.openProject(root);
    const { input: material, ...verdict } = await this.services.actions.withProgress(
      `Re-judging “${name}”`,
      (signal) =>
        judge(
          { ...input, ...panel },
          {
            project,
            signal,
            grading,
            cache: freshCacheMode(project),
            origin: 'calibration',
            imageFolder: dirname(dataset.file),
          },
        ),
    );
    const latest = readRun(root, run.datasets);
    const answer =
      latest?.at === run.at &&
      latest.judges[target.judge]?.answers.find(({ key }) => key === target.material);
    if (!latest || !answer) return;
    Object.assign(answer, { verdict, error: undefined });
    writeRun(root, latest);
    await this.sync(true);
  }

  private find(target: RunCase): { root: string; run: CalibrationRun; dataset: Dataset } {
    const dataset = this.shown?.datasets?.[target.dataset];
    return dataset && this.shown?.key === target.run ? { ...this.shown, dataset } : missingRun();
  }
}

function missingRun(): never {
  throw invalidInput('That calibration run has just been replaced. Try again.');
}

function runsIn(root: string): PlacedRun[] {
  const folder = folderOf(root);
  return readRuns(root).map((run) => ({ key: runKeyOf(root, run.datasets), root, folder, run }));
}

function datasetStamp(path: string): string {
  return `${stampOf(path)} ${openDocumentAt(path)?.version}`;
}
