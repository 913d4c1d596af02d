import { freshProject } from '../harness/folders.js';
import { installedCommit } from '../harness/install.js';
import { judgeCases } from '../harness/judge-cases.js';
import { currentLoad, sum } from '../harness/report.js';
import { contextOf, questionOf, responseOf } from '../workers/tools/flat-text.js';
import type { JobResult, ToolName } from '../workers/tools/tool.js';
import type { ModelServer, ServerCounts } from './server.js';
import { type LabelledCase, spread } from './sets.js';

export const casesAtOnce = 4;
const floorSample = 6;

/** One tool on one set. */
export interface Run extends JobResult, ServerCounts {
  /** The load average as the run ended. The model's own threads count in it. */
  load: number;
  commit: string;
}

export async function runTool(
  tool: ToolName,
  cases: LabelledCase[],
  server: ModelServer,
  { model, deadline }: { model: string; deadline: number },
): Promise<Run> {
  const counts = await server.reload();
  const deadlineMs = deadline * 1000;
  const cwd = freshProject(`model-${tool}`);
  const result = await judgeCases(
    {
      tool,
      url: `${server.url}/v1`,
      model,
      toolsAsSchema: !server.takesTools,
      concurrency: casesAtOnce,
      deadlineMs,
      inputs: cases.map(({ input }) => input),
    },
    { cwd, env: { ...server.seatJudge(cwd), JUDGE_TIMEOUT_MS: String(deadlineMs) } },
  );
  return { ...result, ...counts, load: currentLoad(), commit: installedCommit() };
}

/** The seconds a case that it takes only to read the material, timed on a sample and scaled by length. */
export async function measureFloor(cases: LabelledCase[], server: ModelServer): Promise<number> {
  const texts = cases.map(({ input }) =>
    [contextOf(input), questionOf(input), responseOf(input), input.referenceAnswer, input.rubric]
      .flat()
      .filter(Boolean)
      .join('\n'),
  );
  const lengthOf = (some: string[]): number => sum(some.map(({ length }) => length));
  const sample = spread(texts, floorSample);
  await server.reload();
  let seconds = 0;
  // The number keeps one text from being the cached prefix of the next.
  for (const [index, text] of sample.entries()) seconds += await server.secondsToRead(`${index} ${text}`);
  return (seconds * lengthOf(texts)) / lengthOf(sample) / cases.length;
}
