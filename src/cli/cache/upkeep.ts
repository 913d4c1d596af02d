import { join } from 'node:path';
import { planPrune } from '../../calibration/prune.js';
import { count } from '../../records/wording.js';
import { findProjectRoot } from '../../project/project.js';
import { folders } from '../../store/judge-folder.js';
import { removeFiles, scanCache, type StoredFile, type Sweep, sweepCache } from '../../store/upkeep.js';
import { table } from '../layout.js';
import { print, printJson } from '../terminal.js';

export function stats({ json }: { json?: boolean }): void {
  const root = findProjectRoot(process.cwd());
  const files = scanCache(root);
  const votes = files.flatMap(({ record }) => (record && 'input' in record ? record : []));
  const counts = {
    folder: join(root, folders.cache),
    files: files.length,
    bytes: bytesOf(files),
    votes: votes.length,
    byModel: countEach(votes.map(({ model }) => model)),
    byOrigin: countEach(votes.map(({ origin }) => origin)),
    damaged: files.filter(({ state }) => state === 'damaged').length,
    newer: files.filter(({ state }) => state === 'newer').length,
  };
  if (json) return printJson(counts);
  const rows = (heading: string, amounts: Record<string, number>): string[] =>
    votes.length > 0 ? ['', ...table([[heading, 'votes'], ...Object.entries(amounts)], '  ')] : [];
  print(
    `${counts.folder}: ${count(votes.length, 'vote')} in ${sizeText(files)}`,
    ...rows('model', counts.byModel),
    ...rows('asked by', counts.byOrigin),
    ...(counts.damaged > 0
      ? [`${count(counts.damaged, 'damaged file')}, which "judge-lens cache prune" removes.`]
      : []),
    ...newerLines(counts.newer),
  );
}

export function prune({ olderThan, dryRun }: { olderThan: number; dryRun?: boolean }): void {
  const root = findProjectRoot(process.cwd());
  carryOut(root, planPrune(root, olderThan), dryRun);
}

export function clear({ dryRun }: { dryRun?: boolean }): void {
  const root = findProjectRoot(process.cwd());
  carryOut(root, [sweepCache(scanCache(root), () => false)], dryRun);
}

function carryOut(root: string, sweeps: readonly Sweep<unknown>[], dryRun: boolean | undefined): void {
  const unwanted = sweeps.flatMap((sweep) => sweep.unwanted);
  if (!dryRun) removeFiles(root, unwanted);
  const votes = unwanted.filter(({ path, record }) => record && /\/(?:vote|custom)-/.test(path)).length;
  print(
    `${dryRun ? 'Would remove' : 'Removed'} ${sizeText(unwanted)} from ${join(root, '.judge')}, with ${count(votes, 'vote')} among them.`,
    ...newerLines(sweeps.reduce((total, { newer }) => total + newer, 0)),
  );
}

function newerLines(newer: number): string[] {
  return newer > 0
    ? [`${count(newer, 'file')} of a newer format left alone. Upgrade judge-lens to read or remove them.`]
    : [];
}

function countEach(names: readonly string[]): Record<string, number> {
  const amounts = new Map<string, number>();
  for (const name of names) amounts.set(name, (amounts.get(name) ?? 0) + 1);
  return Object.fromEntries([...amounts].sort(([, a], [, b]) => b - a));
}

function bytesOf(files: readonly StoredFile[]): number {
  return files.reduce((total, { bytes }) => total + bytes, 0);
}

function sizeText(files: readonly StoredFile[]): string {
  return `${count(files.length, 'file')} (${Math.ceil(bytesOf(files) / 1000).toLocaleString('en')} kB)`;
}
