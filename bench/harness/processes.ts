import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { assertIsolated } from './isolation.js';

export interface Place {
  /** The working directory, and the home folder too. */
  cwd: string;
  env?: Record<string, string>;
}

const running = new Set<number>();

/** Makes sure that no process started here outlives the runner. */
export function stopChildrenOnExit(): void {
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  process.on('exit', () => running.forEach((group) => process.kill(-group, 'SIGKILL')));
}

/** Starts a process in a group of its own. It inherits no key, setting or proxy. */
export function start(command: string, args: string[], { cwd, env }: Place): ChildProcessWithoutNullStreams {
  assertIsolated();
  const child = spawn(command, args, {
    cwd,
    detached: true,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
  });
  const { pid } = child;
  if (pid !== undefined) {
    running.add(pid);
    child.on('exit', () => running.delete(pid));
  }
  child.stdin.end();
  return child;
}

export interface Usage {
  /** User and system seconds of the process and its children. */
  cpu: number;
  wall: number;
  /** The largest resident set of any one of them, in megabytes. */
  peakMb: number;
}

/** Runs this Node on `args` under GNU time. Any exit code but those listed is an error. */
export async function measure(
  args: string[],
  place: Place,
  exitCodes: number[] = [0],
): Promise<Usage & { stdout: string }> {
  const usageFile = join(place.cwd, 'usage.txt');
  const started = performance.now();
  const child = start('time', ['-q', '-o', usageFile, '-f', '%U %S %M', process.execPath, ...args], place);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close') as Promise<[number]>,
  ]);
  const wall = (performance.now() - started) / 1000;
  if (!exitCodes.includes(code)) {
    throw new Error(
      `node ${args.join(' ')} exited with ${code}:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`,
    );
  }
  const [user, system, peakKb] = readFileSync(usageFile, 'utf8').split(' ').map(Number) as [
    number,
    number,
    number,
  ];
  return { cpu: user + system, wall, peakMb: (peakKb * 1024) / 1e6, stdout };
}

/** The median of each figure. */
export function medianUsage(runs: readonly Usage[]): Usage {
  const median = (field: keyof Usage): number => {
    const sorted = runs.map((run) => run[field]).sort((a, b) => a - b);
    const middle = (sorted.length - 1) / 2;
    return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
  };
  return { cpu: median('cpu'), wall: median('wall'), peakMb: median('peakMb') };
}
