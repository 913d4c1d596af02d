import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { repository } from '../support/temp-project.js';

export type Runner = 'playwright' | 'vitest' | 'jest';

export interface TestOutcome {
  title: string;
  passed: boolean;
  errors: string;
  attachments: string[];
}

export const runnerPackages = { playwright: ['@playwright/test'], vitest: ['vitest'], jest: ['jest'] };

const commands = {
  playwright: ['@playwright/test/cli.js', 'test', '--reporter=json'],
  vitest: ['vitest/vitest.mjs', 'run', '--reporter=json', '--reporter=default', '--outputFile=report.json'],
  jest: ['jest/bin/jest.js', '--json', '--outputFile=report.json', '--no-watchman', '--no-cache'],
};

/** Runs Node in a project, with nothing inherited that would make it look like a worker of this test run. */
function runNode(cwd: string, args: string[], env: Record<string, string>) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(VITEST|NODE_ENV$|TEST$)/.test(name));
  return new Promise<{ exitCode: number; output: string }>((resolve) => {
    const options = { cwd, env: { ...Object.fromEntries(inherited), ...env }, maxBuffer: 2 ** 26 };
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({
        exitCode: error ? Number(error.code) : 0,
        output: stripVTControlCharacters(stdout + stderr),
      }),
    );
  });
}

interface PlaywrightSuite {
  suites?: PlaywrightSuite[];
  specs?: {
    title: string;
    tests: {
      expectedStatus: string;
      results: { status: string; errors: { message: string }[]; attachments: { body?: string }[] }[];
    }[];
  }[];
}

interface JestReport {
  testResults: { assertionResults: { title: string; status: string; failureMessages: string[] }[] }[];
}

function playwrightOutcomes({ suites = [], specs = [] }: PlaywrightSuite): TestOutcome[] {
  const own = specs.flatMap(({ title, tests }) =>
    tests.map(({ results, expectedStatus }) => {
      const { status, errors, attachments } = results.at(-1)!;
      return {
        title,
        passed: status === expectedStatus && status !== 'skipped',
        errors: stripVTControlCharacters(errors.map(({ message }) => message).join('\n')),
        attachments: attachments.flatMap(({ body }) => (body ? Buffer.from(body, 'base64').toString() : [])),
      };
    }),
  );
  return [...own, ...suites.flatMap(playwrightOutcomes)];
}

function jestOutcomes({ testResults }: JestReport): TestOutcome[] {
  return testResults
    .flatMap((file) => file.assertionResults)
    .map(({ title, status, failureMessages }) => ({
      title,
      passed: status === 'passed',
      errors: stripVTControlCharacters(failureMessages.join('\n')),
      attachments: [],
    }));
}

/** Runs a real test runner in a project, and reads its report. */
export async function runRunner(
  runner: Runner,
  cwd: string,
  env: Record<string, string>,
  args: string[] = [],
) {
  const [script, ...flags] = commands[runner];
  const reportFile = join(cwd, 'report.json');
  const { exitCode, output } = await runNode(
    cwd,
    [join(repository, 'node_modules', script!), ...flags, ...args],
    {
      ...env,
      PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile,
    },
  );
  const report = JSON.parse(readFileSync(reportFile, 'utf8'));
  const tests = runner === 'playwright' ? playwrightOutcomes(report) : jestOutcomes(report);
  const test = (title: string) => {
    const found = tests.find((outcome) => outcome.title === title);
    if (!found) throw new Error(`No test "${title}" ran.\n${output}\n${JSON.stringify(report.errors)}`);
    return found;
  };
  return { exitCode, output, tests, test };
}
