import { dirname, join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { findLeaving } from '../../calibration/leaving.js';
import { judge } from '../../engine/judge.js';
import type { CalibrationRun } from '../../records/calibration.js';
import type { Dataset } from '../../records/dataset.js';
import { invalidInput } from '../../records/errors.js';
import { type CaseTarget, type RunCase, runCaseKey } from '../../records/messages.js';
import { caseDetailOf, type OpenRun, type PlacedRun, titleOf } from '../../report/calibration.js';
import { folders, listFolder } from '../../store/judge-folder.js';
import { caseIn } from '../datasets/cases.js';
import { freshCacheMode } from '../rejudge/judge-plans.js';
import { confirmLeaving } from '../rejudge/leaving-machine.js';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import { oneAtATime } from '../workspace/one-at-a-time.js';
import { stampOf } from '../workspace/record-folder.js';
import { openDocumentAt, showLine, unsavedAt } from './documents.js';
import type { Send } from './page.js';
import { folderOf } from './results-feed.js';

/** Names the last run on some datasets, which are relative to the root as a run records them. */
export function runKeyOf(root: string, datasets: readonly string[]): string {
  return JSON.stringify([root, datasets.toSorted()]);
}

/** Keeps a page's calibration figures in step with the recorded runs and with the labels on screen. */
export class CalibrationFeed {
  private runs: PlacedRun[] = [];
  private shown: (PlacedRun & Omit<OpenRun, 'view'>) | undefined;
  private wanted: string | undefined;
  private stamps = { runs: '', datasets: '' };
  private isForced = false;

  /** Costs a few file stats unless something changed. */
  readonly sync = oneAtATime(() => this.sendChanges());

  constructor(
    private readonly services: Services,
    private readonly send: Send,
  ) {}

  /** Without a key, the newest run. */
  show(key: string | undefined): Promise<void> {
    this.wanted = key;
    this.isForced = true;
    return this.sync();
  }

  private async sendChanges(): Promise<void> {
    await this.services.results.ready;
    const roots = this.services.results.projects.map(({ root }) => root);
    const runs = roots.map((root) => stampOf(join(root, folders.calibration))).join();
    const runsChanged = this.isForced || runs !== this.stamps.runs;
    this.isForced = false;
    // Noted first, so that a run that cannot be read is reported once.
    this.stamps.runs = runs;
    if (runsChanged)
      this.runs = (await Promise.all(roots.map(runsIn))).flat().sort((a, b) => b.run.at - a.run.at);
    const placed = this.runs.find(({ key }) => key === this.wanted) ?? this.runs[0];
    const paths = placed?.run.datasets.map((file) => resolve(placed.root, file)) ?? [];
    const datasets = paths.map(datasetStamp).join();
    if (!runsChanged && datasets === this.stamps.datasets) return;
    this.stamps.datasets = datasets;
    if (!placed) {
      this.shown = undefined;
      return this.send({ type: 'calibration', runs: [] });
    }
    const listed = this.runs.map((run) => ({ key: run.key, title: titleOf(run) }));
    const { message, ...opened } = await inWorker('calibrationPage', placed, paths.map(unsavedAt), listed);
    this.shown = { ...placed, ...opened };
    await this.send(message);
  }

  /** The dataset on show, if the run has just one. */
  get dataset(): vscode.Uri | undefined {
    const [only, other] = this.shown?.datasets ?? [];
    return only && !other ? vscode.Uri.file(only.file) : undefined;
  }

  async sendCase(target: RunCase): Promise<void> {
    const { key, root = '', report, datasets = [] } = this.shown ?? {};
    const result = report?.reports[target.judge]?.results.find(
      ({ dataset, ref }) => dataset === target.dataset && ref === target.ref,
    );
    if (key !== target.run || !result) return;
    await this.send({ type: 'case', key: runCaseKey(target), detail: caseDetailOf(root, datasets, result) });
  }

  async goTo(target: RunCase): Promise<void> {
    const { dataset } = this.find(target);
    await showLine(vscode.Uri.file(dataset.file), caseIn(dataset, target.ref).line, vscode.ViewColumn.One);
  }

  fileOf(target: CaseTarget): string {
    return this.find(target).dataset.file;
  }

  /** Asks the run's judge again, past the cache, and records the new answer in the run. */
  async rejudge(target: RunCase): Promise<void> {
    const { root, run, dataset } = this.find(target);
    const { key, name, input } = caseIn(dataset, target.ref);
    const { spec, answers } = run.judges[target.judge] ?? missingRun();
    const { grading, ...panel } = spec;
    // A judge that was discovered rather than named must be the same one now.
    const voted = answers.filter(({ verdict }) => verdict?.votes.length);
    const earlier = (voted.find((answer) => answer.key === key) ?? voted[0])?.verdict?.votes ?? [];
    if (!panel.jury) panel.model ??= earlier[0]?.model;
    const project = await this.services.openProject(root);
    // Since the run, its judge's name or address may have come to mean another server.
    const leaving = await findLeaving(project, [
      { voters: { ...panel, image: input.image }, pieces: [earlier] },
    ]);
    if (!(await confirmLeaving(this.services, leaving))) return;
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
    const answer = { judge: target.judge, material: key };
    await inWorker('replaceAnswer', root, { at: run.at, datasets: run.datasets }, answer, verdict);
    await this.show(this.wanted);
  }

  private find(target: CaseTarget): { root: string; run: CalibrationRun; dataset: Dataset } {
    const dataset = this.shown?.datasets?.[target.dataset ?? 0];
    return dataset && this.shown && this.shown.key === target.run ? { ...this.shown, dataset } : missingRun();
  }
}

function missingRun(): never {
  throw invalidInput('That calibration run has just been replaced. Try again.');
}

async function runsIn(root: string): Promise<PlacedRun[]> {
  // Most projects have none, and their report need not start the worker.
  if (listFolder(root, folders.calibration).length === 0) return [];
  const folder = folderOf(root);
  return (await inWorker('readRuns', root)).map((run) => ({
    key: runKeyOf(root, run.datasets),
    root,
    folder,
    run,
  }));
}

function datasetStamp(path: string): string {
  return `${stampOf(path)} ${openDocumentAt(path)?.version}`;
}
