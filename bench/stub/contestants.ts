import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchFolder, commandLine, workFolder, writeJson } from '../harness/folders.js';
import type { GeneratedCase } from '../harness/generated-cases.js';
import { judgeCases, promptfooEnv } from '../harness/judge-cases.js';
import { measure, type Usage } from '../harness/processes.js';
import { type StubJudge, stubModel } from '../harness/stub-judge.js';
import { exchangeTextOf, rubricOf } from '../workers/tools/flat-text.js';
import type { ToolName } from '../workers/tools/tool.js';

export const concurrency = 16;

/** One way of judging the cases. */
export interface Contestant {
  label: string;
  package: ToolName;
  /** The folder in which the package is installed. */
  home: string;
  /** Node's arguments for loading the tool and doing nothing. */
  load: string[];
  caches: boolean;
  /** The outcomes are in the order of the cases. */
  run(cases: GeneratedCase[], stub: StubJudge, cwd: string): Promise<Usage & { outcomes: unknown[] }>;
}

const ourEnv = (stub: StubJudge): Record<string, string> => ({
  ...stub.env,
  JUDGE_CONCURRENCY: String(concurrency),
});

function library(label: string, tool: ToolName, caches: boolean): Contestant {
  return {
    label,
    package: tool,
    home: tool === 'judge-lens' ? workFolder : benchFolder,
    load: ['--input-type=module', '--eval', `import '${tool}'`],
    caches,
    run: (cases, stub, cwd) =>
      judgeCases(
        {
          tool,
          url: stub.url,
          model: stubModel,
          concurrency,
          deadlineMs: 60_000,
          inputs: cases.map(({ input }) => input),
        },
        { cwd, env: ourEnv(stub) },
      ),
  };
}

const ourCommand: Contestant = {
  ...library('Judge Lens command line', 'judge-lens', true),
  load: [commandLine, '--version'],
  async run(cases, stub, cwd) {
    writeJson(join(cwd, 'cases.json'), { cases });
    const { stdout, ...usage } = await measure([commandLine, 'calibrate', 'cases.json', '--json'], {
      cwd,
      env: ourEnv(stub),
    });
    const { reports } = JSON.parse(stdout) as { reports: { results: { actual: string }[] }[] };
    const outcomeOf: Record<string, boolean> = { pass: true, fail: false };
    return {
      ...usage,
      outcomes: reports.flatMap(({ results }) => results.map(({ actual }) => outcomeOf[actual])),
    };
  },
};

const promptfooBin = join(benchFolder, 'node_modules/.bin/promptfoo');
const someTestsFailed = 100;

const promptfooCommand: Contestant = {
  ...library('promptfoo command line', 'promptfoo', true),
  load: [promptfooBin, '--version'],
  async run(cases, stub, cwd) {
    const provider = { id: `openai:chat:${stubModel}`, config: { apiBaseUrl: stub.url, apiKey: 'none' } };
    writeJson(join(cwd, 'config.json'), {
      prompts: ['{{reply}}'],
      providers: ['echo'],
      defaultTest: { options: { provider } },
      tests: cases.map(({ input }) => ({
        vars: { reply: exchangeTextOf(input) },
        assert: [{ type: 'llm-rubric', value: rubricOf(input) }],
      })),
    });
    const flags = `-c config.json -o out.json -j ${concurrency} --no-table --no-progress-bar`.split(' ');
    const { stdout, ...usage } = await measure(
      [promptfooBin, 'eval', ...flags],
      { cwd, env: promptfooEnv(concurrency) },
      [0, someTestsFailed],
    );
    const { results } = JSON.parse(readFileSync(join(cwd, 'out.json'), 'utf8')) as {
      results: { results: { testIdx: number; success: boolean }[] };
    };
    return {
      ...usage,
      outcomes: results.results.sort((a, b) => a.testIdx - b.testIdx).map(({ success }) => success),
    };
  },
};

export const contestants = {
  ourLibrary: library('Judge Lens library', 'judge-lens', true),
  ourCommand,
  promptfooApi: library('promptfoo API', 'promptfoo', true),
  promptfooCommand,
  autoevals: library('autoevals', 'autoevals', false),
  bareLoop: library('Bare loop on `openai`', 'openai', false),
};
export type ContestantName = keyof typeof contestants;
