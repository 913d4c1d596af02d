import { createInterface } from 'node:readline';
import { cancelled } from '../../engine/in-flight.js';
import { JudgeError } from '../../records/errors.js';

interface NodeRun {
  cwd: string;
  /** Added to this process's own. */
  env: Record<string, string | undefined>;
  signal: AbortSignal;
  onLine: (line: string) => void;
}

/** Runs Node to its end, whatever its exit code. Cancelling ends every process that it started too. */
export async function runNode(args: string[], { cwd, env, signal, onLine }: NodeRun): Promise<void> {
  const { execa } = await import('execa');
  // The editor's own executable is Node too, so none is needed on the PATH.
  const child = execa(process.execPath, args, {
    cwd,
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    stdin: 'ignore',
    buffer: false,
    reject: false,
    cancelSignal: signal,
    killDescendants: true,
    // As Ctrl+C would, so that Playwright closes its browsers and its web server, which are out of our reach.
    killSignal: 'SIGINT',
    forceKillAfterDelay: 5000,
  });
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', onLine);
  const { shortMessage = '', exitCode, isTerminated } = await child;
  if (signal.aborted) {
    // A process that ignores the interrupt can outlive the runner.
    child.kill('SIGKILL');
    throw cancelled();
  }
  if (exitCode === undefined && !isTerminated) throw new JudgeError('UNEXPECTED', shortMessage);
}
