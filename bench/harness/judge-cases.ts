import { join } from 'node:path';
import type { Job, JobResult } from '../workers/tools/tool.js';
import { workerFile, writeJson } from './folders.js';
import { measure, type Place, type Usage } from './processes.js';

/** promptfoo at its fastest: nothing to phone home with, and a connection for each call in flight. */
export function promptfooEnv(concurrency: number): Record<string, string> {
  return {
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
    PROMPTFOO_FETCH_CONNECTIONS: String(concurrency),
  };
}

/** Has one tool judge a list of inputs, in a process of its own. */
export async function judgeCases(job: Job, { cwd, env }: Place): Promise<Usage & JobResult> {
  const jobFile = join(cwd, 'job.json');
  writeJson(jobFile, job);
  const { stdout, ...usage } = await measure([workerFile('judge-cases'), jobFile], {
    cwd,
    env: { ...promptfooEnv(job.concurrency), REQUEST_TIMEOUT_MS: String(job.deadlineMs), ...env },
  });
  // A tool may print lines of its own before the result.
  return { ...usage, ...(JSON.parse(stdout.slice(stdout.lastIndexOf('\n') + 1)) as JobResult) };
}
