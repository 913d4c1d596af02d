import { afterAll, beforeAll } from 'vitest';
import { readResults } from '../../src/store/results.js';
import { createProject, installBuild } from '../support/temp-project.js';
import { type Runner, runnerPackages, runRunner } from './run-runner.js';
import { startScriptedJudge } from './shared-cases.js';

/** Runs a runner once on a new project, before the tests of the enclosing suite. */
export function useRun(runner: Runner, files: Record<string, string>, packages: string[] = []) {
  const project = createProject(files);
  let server: Awaited<ReturnType<typeof startScriptedJudge>>;
  let run: Awaited<ReturnType<typeof runRunner>>;
  beforeAll(async () => {
    installBuild(project.root, [...runnerPackages[runner], ...packages]);
    server = await startScriptedJudge();
    run = await runRunner(runner, project.root, server.env);
  }, 150_000);
  afterAll(async () => {
    await server.close();
    project.remove();
  });
  return {
    test: (title: string) => run.test(title),
    output: () => run.output,
    resultsOf: (title: string | undefined) =>
      readResults(project.root)
        .filter((result) => result.title.at(-1) === title)
        .sort((a, b) => a.ordinal - b.ordinal),
  };
}
