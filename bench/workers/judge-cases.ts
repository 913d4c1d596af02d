import { readFileSync } from 'node:fs';
import pLimit from 'p-limit';
import type { CreateJudge, Job, JobResult, ToolName } from './tools/tool.js';

const tools: Record<ToolName, () => Promise<{ createJudge: CreateJudge }>> = {
  'judge-lens': () => import('./tools/judge-lens.js'),
  'judge-lens-calibrate': () => import('./tools/judge-lens-calibrate.js'),
  promptfoo: () => import('./tools/promptfoo.js'),
  autoevals: () => import('./tools/autoevals.js'),
  openai: () => import('./tools/openai.js'),
};

const job = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as Job;
const meter = { outputTokens: 0 };
const judge = await (await tools[job.tool]()).createJudge(job, meter);

const started = performance.now();
const elapsed = (): number => (performance.now() - started) / 1000;
let firstVerdictSeconds = Infinity;
const outcomes = await pLimit(job.concurrency).map(job.inputs, async (input) => {
  const outcome = await judge(input).catch((error: unknown) => ({ error: String(error) }));
  firstVerdictSeconds = Math.min(firstVerdictSeconds, elapsed());
  return outcome;
});
const result: JobResult = { ...meter, outcomes, seconds: elapsed(), firstVerdictSeconds };
process.stdout.write(`\n${JSON.stringify(result)}`);
