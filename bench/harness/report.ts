import { cpus, loadavg, machine, totalmem, type } from 'node:os';
import { join, relative } from 'node:path';
import { repository, resultsFolder, writeJson } from './folders.js';
import { installedCommit } from './install.js';

/** What a suite measured: its tables, and the figures behind them. */
export interface Report {
  markdown: string[];
  raw: unknown;
}

export function table(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A figure that is unknown or undefined shows as a dash. */
export function fixed(value: number | null | undefined, digits = 2): string {
  return typeof value === 'number' && Number.isFinite(value) ? value.toFixed(digits) : '–';
}

export const metOrMissed = (met: boolean): string => (met ? 'met' : '**missed**');

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The one-minute load average. */
export const currentLoad = (): number => loadavg()[0] ?? NaN;

/** Progress goes to stderr, so that stdout is the Markdown alone. */
export function progress(message: string): void {
  console.error(message);
}

/** The machine, and how busy it was when a suite began and is now. */
export function describeHardware(loadBefore: number): string {
  return (
    `Hardware: ${cpus().length} cores of ${cpus()[0]?.model}, ${fixed(totalmem() / 2 ** 30, 0)} GiB, ${type()} ${machine()}, ` +
    `Node ${process.versions.node}. Load average ${fixed(loadBefore, 1)} before and ${fixed(currentLoad(), 1)} after.`
  );
}

/** Runs a suite, prints its tables under the hardware, and saves its figures. */
export async function publish(suite: string, run: () => Promise<Report>): Promise<void> {
  const loadBefore = currentLoad();
  const { markdown, raw } = await run();
  const hardware = describeHardware(loadBefore);
  const file = join(resultsFolder, `${suite}.json`);
  writeJson(file, { hardware, commit: installedCommit(), at: new Date().toISOString(), raw });
  console.log([hardware, ...markdown].join('\n\n'));
  progress(`The raw figures are in ${relative(repository, file)}.`);
}
