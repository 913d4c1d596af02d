import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { repository } from './temp-project.js';

export interface Trouble {
  /** See `bad-disk.cjs`. */
  disk?: { killAt?: number; freeBytes?: number; readOnly?: boolean };
  env?: Record<string, string>;
  timeout?: number;
}

/** Runs Node in `cwd`. The timeout only ends a process that hangs. */
export async function runNode(cwd: string, args: string[], { disk, env, timeout = 110_000 }: Trouble = {}) {
  const preload = disk ? ['--require', fileURLToPath(new URL('bad-disk.cjs', import.meta.url))] : [];
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('VITEST'));
  const child = spawn(process.execPath, [...preload, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env, BAD_DISK: JSON.stringify({ folder: cwd, ...disk }) },
    timeout,
    killSignal: 'SIGKILL',
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const [code] = await once(child, 'close');
  return { code, ...output };
}

/** Runs the built command. */
export const runCli = (cwd: string, args: string[], trouble?: Trouble) =>
  runNode(cwd, [join(repository, 'dist/esm/cli.js'), ...args], trouble);

/** The verdicts in what `calibrate --json` printed. An error has none. */
export const calibratedPasses = ({ stdout }) =>
  JSON.parse(stdout).reports[0].results.map(({ actual }) => ({ pass: true, fail: false })[actual]);

/** Every file under a folder, by its relative path. */
export function filesUnder(folder: string): Record<string, string> {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.map((path) => [relative(folder, path).replaceAll('\\', '/'), readFileSync(path, 'latin1')]),
  );
}
