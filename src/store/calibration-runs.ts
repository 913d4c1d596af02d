import { join } from 'node:path';
import * as z from 'zod';
import { projectPath } from '../project/project.js';
import { type CalibrationRun, calibrationRunSchema } from '../records/calibration.js';
import { digest } from './digest.js';
import { folders, listFolder, readRecord, writeRecord } from './judge-folder.js';

function runFile(root: string, datasets: readonly string[]): string {
  const names = datasets.map((file) => projectPath(root, file)).sort();
  return `${folders.calibration}/run-${digest(JSON.stringify(names))}.json`;
}

/** Records a run in place of the last one on the same datasets. */
export function writeRun(root: string, run: CalibrationRun): void {
  writeRecord(root, runFile(root, run.datasets), run);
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
