import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine, repository, workerFile } from '../harness/folders.js';
import { stubModel } from '../harness/stub-judge.js';
import type { Workload } from '../workers/workload-names.js';
import { type Runner, writeCases, writeScreenshot, writeSpec } from './fixtures.js';

/** One command that a user runs. It must exit with 0, unless it lists other codes. */
export interface Step {
  label: string;
  args: string[];
  /** Whether it must call the judge, or must not. */
  asks: boolean;
  /** What its output must hold, to show that it did all the work. */
  says?: RegExp;
  exitCodes?: number[];
}

/** Commands that run one after another in one project. */
export interface Journey {
  unit: string;
  small: number;
  delayMs?: number;
  prepare?(root: string, size: number): void;
  steps(size: number): Step[];
}

function freshThenReplayed(label: string, args: string[], says?: RegExp): Step[] {
  return [
    { label, args, says, asks: true },
    { label: `${label}, replayed`, args, says, asks: false },
  ];
}

function library(workload: Workload, label: string, unit: string, small: number): Journey {
  return {
    unit,
    small,
    steps: (size) => freshThenReplayed(label, [workerFile('workloads'), workload, String(size)]),
  };
}

function gradedDirectly(root: string): void {
  mkdirSync(join(root, 'config'));
  const config = { judges: { [stubModel]: { grading: 'direct' } } };
  writeFileSync(join(root, 'config/aiJudge.config.ts'), `export default ${JSON.stringify(config)};`);
}

function command(words: string, says: string, more?: Partial<Step>): Step {
  return {
    label: `\`${words}\``,
    args: [commandLine, ...words.split(' ')],
    says: new RegExp(says),
    asks: false,
    ...more,
  };
}

/** Matches a number with or without its thousands separator. */
const whole = (amount: number): string => `\\b${amount.toLocaleString('en').replaceAll(',', ',?')}\\b`;

function runner(name: Runner, label: string, words: string, after?: Journey['steps']): Journey {
  const args = [join(repository, 'node_modules/.bin', name), ...words.split(' ')];
  return {
    unit: 'tests',
    small: 200,
    prepare: (root, size) => writeSpec(root, name, size),
    steps: (size) => [
      ...freshThenReplayed(`${label} matchers`, args, new RegExp(`${size} passed|"numPassedTests":${size},`)),
      ...(after?.(size) ?? []),
    ],
  };
}

/** The stub passes every probe, and `probe` then exits with this. */
const probesGotThrough = 1;

export const journeys: Record<string, Journey> = {
  'promise-all': {
    ...library('allAtOnce', '`Promise.all` of `judgeResponse`', 'judgements', 1000),
    delayMs: 2,
    prepare: writeCases,
  },
  transcript: library('transcript', '20 judgements of a transcript', 'turns', 1000),
  sources: library('sources', '5 groundings in a long source', 'sentences', 1500),
  'sources-direct': {
    ...library('sources', '5 groundings in a long source, direct', 'sentences', 1500),
    prepare: gradedDirectly,
  },
  statements: library('statements', '5 groundings of a long reply', 'statements', 40),
  requirements: library('requirements', '20 judgements on a long rubric', 'requirements', 40),
  votes: library('votes', '20 judgements by vote', 'samples', 5),
  screenshot: {
    ...library('screenshot', '10 judgements of a screenshot', 'kB', 1500),
    prepare: writeScreenshot,
  },
  'agent-evals': library('agentEvals', 'Agent evals with five checks', 'evals', 40),
  'agent-turns': library('agentTurns', 'One long agent eval', 'turns', 200),
  vitest: runner('vitest', 'Vitest', 'run --reporter=dot --no-color', (size) => [
    command('report', `${whole(size)} results, 0 failed`),
    command('calibrate --harvest harvested.json', whole(size)),
    command('probe', `${whole(size / 2)} assertions`, { asks: true, exitCodes: [probesGotThrough] }),
    command('cache prune --dry-run', 'Would remove'),
  ]),
  jest: runner('jest', 'Jest', '--json --no-cache'),
  playwright: runner('playwright', 'Playwright', 'test --reporter=dot --workers=1'),
  calibrate: {
    unit: 'cases',
    small: 1000,
    prepare: writeCases,
    steps: (size) => [
      ...freshThenReplayed(
        '`calibrate`',
        [commandLine, 'calibrate', 'cases.json', '--min-accuracy', '100%'],
        new RegExp(whole(size)),
      ),
      command('cache stats', `${whole(size)} vote`),
    ],
  },
};
