import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { benchFolder, repository, workFolder, writeJson } from './folders.js';

function output(command: string, args: string[], cwd: string): string {
  return execFileSync(command, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
}

const npm = (folder: string, ...args: string[]): string =>
  output('npm', ['--prefix', folder, '--loglevel=error', ...args], folder);

const commitFile = join(workFolder, 'commit.json');

/** Builds and packs the product, and installs the tarball as a user would. */
export function installProduct(): void {
  rmSync(workFolder, { recursive: true, force: true });
  writeJson(join(workFolder, 'package.json'), { type: 'module' });
  npm(repository, 'pack', '--ignore-scripts=false', '--pack-destination', workFolder);
  const tarballs = readdirSync(workFolder).filter((name) => name.endsWith('.tgz'));
  npm(workFolder, 'install', '--ignore-scripts', '--no-audit', ...tarballs.map((name) => `./${name}`));
  writeJson(commitFile, output('git', ['describe', '--always', '--dirty'], repository).trim());
}

/** Builds the extension's VSIX. */
export function packageExtension(): void {
  npm(repository, 'run', 'package');
}

/** The commit from which the installed product was built. */
export function installedCommit(): string {
  return JSON.parse(readFileSync(commitFile, 'utf8')) as string;
}

/** Turns the workers into JavaScript, so that no measured process pays for a TypeScript loader. */
export async function compileWorkers(): Promise<void> {
  await build({
    entryPoints: [join(benchFolder, 'workers/*.ts')],
    outdir: join(workFolder, 'workers'),
    bundle: true,
    splitting: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    // Its `paths` would be followed in place of the installed package.
    tsconfigRaw: {},
  });
}

/** The bytes of an installed package and of everything that it brings with it. */
export function installedBytes(folder: string, name: string): number {
  const packages = JSON.parse(npm(folder, 'query', `:root > #${name}, :root > #${name} *`)) as {
    path: string;
  }[];
  return packages.reduce((total, { path }) => total + ownBytes(path), 0);
}

function ownBytes(folder: string): number {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules')
    .map((entry) => (entry.isDirectory() ? ownBytes : fileBytes)(join(folder, entry.name)))
    .reduce((total, bytes) => total + bytes, 0);
}

const fileBytes = (path: string): number => statSync(path).size;

export function versionOf(name: string): string {
  const manifest = readFileSync(join(benchFolder, 'node_modules', name, 'package.json'), 'utf8');
  return `${name} ${(JSON.parse(manifest) as { version: string }).version}`;
}
