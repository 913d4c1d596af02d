import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const benchFolder = fileURLToPath(new URL('..', import.meta.url));
export const repository = dirname(join(benchFolder, '.'));
/** Holds the installed tarball. The peers and the test runners resolve from the folders above it. */
export const workFolder = join(benchFolder, 'dist/work');
export const resultsFolder = join(benchFolder, 'dist/results');
export const commandLine = join(workFolder, 'node_modules/.bin/judge-lens');

/** npm runs this in `bench/`, and a path is meant from where npm was called. */
export const userPath = (text: string): string => resolve(process.env.INIT_CWD ?? '', text);

/** The compiled form of a file in `workers/`. */
export function workerFile(name: string): string {
  return join(workFolder, 'workers', `${name}.js`);
}

export function writeJson(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

/** An empty project, in place of any earlier one of this name. */
export function freshProject(name: string): string {
  const root = join(workFolder, 'projects', name.replace(/\W+/g, '-'));
  rmSync(root, { recursive: true, force: true });
  writeJson(join(root, 'package.json'), { type: 'module' });
  return root;
}
