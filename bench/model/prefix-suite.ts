import { benchAgentPrefix } from '../agent-prefix.js';
import { freshProject } from '../harness/folders.js';
import { fixed, metOrMissed, type Report, table } from '../harness/report.js';
import { withOllama } from './ollama.js';

const mostRatio = 2;

/** Shows whether the checks of one transcript share the cost of reading it. */
export function prefixSuite(options: {
  model: string;
  modelsFolder: string;
  rounds: number;
}): Promise<Report> {
  return withOllama({ ...options, slots: 1 }, async ({ url, label }) => {
    // The evals run in this process, and record their results in the working directory's project.
    process.chdir(freshProject('agent-prefix'));
    const raw = await benchAgentPrefix(url, options.model, options.rounds);
    const markdown = [
      table(
        ['Checks', 'Calls', 'Tokens sent', 'Seconds'],
        raw.runs.map(({ checks, calls, promptTokens, seconds }) => [
          checks,
          calls,
          promptTokens,
          fixed(seconds, 1),
        ]),
      ),
      `On ${options.model} and ${label}, five checks took ${fixed(raw.ratio)} times as long as one. ` +
        `The target is at most ${mostRatio}: ${metOrMissed(raw.ratio <= mostRatio)}.`,
    ];
    return { markdown, raw };
  });
}
