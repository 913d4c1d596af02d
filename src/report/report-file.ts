import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { loadDataset } from '../calibration/dataset/read.js';
import type { Dataset } from '../records/dataset.js';
import { JudgeError, messageOf } from '../records/errors.js';
import { type FileEntry, runCaseKey } from '../records/messages.js';
import type { AssertionResult } from '../records/result.js';
import { readRuns } from '../store/calibration-runs.js';
import { keepOutOfGit } from '../store/judge-folder.js';
import { caseDetailOf, openRun } from './calibration.js';
import { detailOf } from './details.js';
import { pageHtml } from './page-html.js';
import { lastProbeRun, probesViewOf } from './probes.js';
import { rowOf } from './rows.js';

/** Where the report goes unless another place is named. That folder is ignored by git, and material can be private. */
export const defaultReportFile = '.judge/report.html';

/** All at once, those of 10,000 results would hold up the editor's extensions. */
const paragraphsPerEntry = 200;

/** One project's part of a report. */
export interface ReportedProject {
  root: string;
  /** See `RowPlace.folder`. */
  folder: string;
  results: readonly AssertionResult[];
  isStale?: (result: AssertionResult) => boolean;
  /** By default, the file as it is saved. */
  readDataset?: (path: string) => Dataset;
}

/** Writes the report as one HTML file that needs nothing else. It is streamed, so images are held one at a time. */
export async function writeReportFile(file: string, projects: readonly ReportedProject[]): Promise<void> {
  const [head, tail] = await pageHtml('file');
  function* html(): Generator<string> {
    yield head;
    for (const entry of entriesOf(projects)) {
      // With no "<" left in it, no text can end the element.
      yield `<script type="application/json">${JSON.stringify(entry).replaceAll('<', '\\u003c')}</script>\n`;
    }
    yield tail;
  }
  try {
    await mkdir(dirname(file), { recursive: true });
    if (basename(dirname(file)) === '.judge') keepOutOfGit(dirname(file));
    await pipeline(html, createWriteStream(file));
  } catch (cause) {
    if (cause instanceof JudgeError) throw cause;
    throw new JudgeError('STORAGE', `Cannot write the report to ${file}: ${messageOf(cause)}`, { cause });
  }
}

function* entriesOf(projects: readonly ReportedProject[]): Generator<FileEntry> {
  const paragraphs = new Map<string, number>();
  const placeOf = (paragraph: string): number => {
    if (!paragraphs.has(paragraph)) paragraphs.set(paragraph, paragraphs.size);
    return paragraphs.get(paragraph) as number;
  };
  for (const [at, project] of projects.entries()) {
    const { root, folder, results, isStale } = project;
    for (const result of results) {
      const row = rowOf(result, { key: `${result.id} ${at}`, folder, stale: isStale?.(result) ?? false });
      const { prompts, ...detail } = detailOf(root, result);
      yield {
        kind: 'result',
        row,
        detail,
        prompts: prompts.map((prompt) => prompt.split('\n\n').map(placeOf)),
      };
    }
    yield* calibrationEntries(project, at);
  }
  const probed = lastProbeRun(projects.map(({ root }) => root));
  if (probed) yield { kind: 'probes', probes: probesViewOf(probed) };
  const texts = [...paragraphs.keys()];
  for (let from = 0; from < texts.length; from += paragraphsPerEntry)
    yield { kind: 'paragraphs', paragraphs: texts.slice(from, from + paragraphsPerEntry) };
}

function* calibrationEntries(
  { root, folder, readDataset = loadDataset }: ReportedProject,
  at: number,
): Generator<FileEntry> {
  for (const [nth, run] of readRuns(root).entries()) {
    const key = `${nth} ${at}`;
    const {
      view,
      report,
      datasets = [],
    } = openRun({ key, root, folder, run }, (file) => readDataset(resolve(root, file)));
    yield { kind: 'calibration', view };
    for (const [judge, { results }] of report?.reports.entries() ?? []) {
      for (const result of results) {
        const detail = caseDetailOf(root, datasets, result);
        yield { kind: 'case', key: runCaseKey({ ...result, run: key, judge }), detail };
      }
    }
  }
}
