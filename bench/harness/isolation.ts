import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';

const outerVariable = 'BENCH_OUTER_NETWORK';
const currentNamespace = (): string => readlinkSync('/proc/self/ns/net');

/** Whether this process is the one that `rerunIsolated` started. */
export const isRerun = process.env[outerVariable] !== undefined;

/** Runs this same command again in a new network namespace, and returns its exit code. */
export async function rerunIsolated(): Promise<number> {
  const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const child = spawn('unshare', ['--net', ...asRoot, ...command], {
    stdio: 'inherit',
    env: { ...process.env, [outerVariable]: currentNamespace() },
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code] = (await once(child, 'exit')) as [number | null];
  return code ?? 1;
}

/** promptfoo contacts its maker even with telemetry off, so nothing is started where it could. */
export function assertIsolated(): void {
  const reachesOut = Object.values(networkInterfaces()).some((list) =>
    list?.some(({ internal }) => !internal),
  );
  if (!isRerun || reachesOut || process.env[outerVariable] === currentNamespace()) {
    throw new Error('The benchmarks run only in a loopback-only network namespace, and this is not one.');
  }
}

export function startLoopback(): void {
  assertIsolated();
  execFileSync('ip', ['link', 'set', 'lo', 'up']);
}
