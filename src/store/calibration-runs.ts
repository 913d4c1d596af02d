import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { projectPath } from '../project/project.js';
import { type CalibrationRun, calibrationRunSchema } from '../records/calibration.js';
import { digest } from './digest.js';
import { folders, listFolder, readRecord, writeRecord } from './judge-folder.js';

/** A dataset inside the project has one name, even when it or the root was reached through a link. */
function nameOf(root: string, file: string): string {
  const path = resolve(root, file);
  const name = projectPath(root, path);
  if (!name.startsWith('../') || !existsSync(path)) return name;
  const real = projectPath(realpathSync(root), realpathSync(path));
  return real.startsWith('../') ? name : real;
}

function runFile(root: string, datasets: readonly string[]): string {
  const names = datasets.map((file) => nameOf(root, file)).sort();
  return `${folders.calibration}/run-${digest(JSON.stringify(names))}.json`;
}

/** Records a run in place of the last one on the same datasets. */
export function writeRun(root: string, run: CalibrationRun): void {
  const datasets = run.datasets.map((file) => nameOf(root, file));
  writeRecord(root, runFile(root, datasets), { ...run, datasets });
}

/** The last run on exactly these dataset files, given as absolute paths or relative to the root. */
export function readRun(root: string, datasets: readonly string[]): CalibrationRun | undefined {
  return readRecord(join(root, runFile(root, datasets)), calibrationRunSchema);
}

const outcomesSchema = z.object({
  at: z.number(),
  judges: z.array(
    z.object({
      judge: z.string(),
      answers: z.array(z.object({ key: z.string(), verdict: z.object({ pass: z.boolean() }).optional() })),
    }),
  ),
});
/** A run cut down to what passed, which takes a fraction of its memory. */
export type RunOutcomes = z.infer<typeof outcomesSchema>;

/** `readRun`, for comparing with. */
export function readRunOutcomes(root: string, datasets: readonly string[]): RunOutcomes | undefined {
  return readRecord(join(root, runFile(root, datasets)), outcomesSchema);
}

/** The last run of each set of datasets, newest first. */
export function readRuns(root: string): CalibrationRun[] {
  return listFolder(root, folders.calibration)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readRecord(join(root, folders.calibration, name), calibrationRunSchema) ?? [])
    .sort((a, b) => b.at - a.at);
}
