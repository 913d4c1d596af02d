import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digest } from '../../src/store/digest.js';
import { resultsFolder, userPath, writeJson } from '../harness/folders.js';
import { versionOf } from '../harness/install.js';
import { fixed, progress, type Report } from '../harness/report.js';
import { withEmbedded } from './embedded.js';
import { withOllama } from './ollama.js';
import { casesAtOnce, measureFloor, type Run, runTool } from './runs.js';
import type { ModelServer } from './server.js';
import { loadSet, type Selection } from './sets.js';
import { modelTables, type Row } from './tables.js';

export const modelTools = ['judge-lens', 'judge-lens-calibrate', 'promptfoo', 'autoevals'] as const;
export type ModelTool = (typeof modelTools)[number];

export interface ModelOptions extends Selection {
  /** A GGUF file, or with `modelsFolder` a name in Ollama. */
  model: string;
  modelsFolder?: string;
  slots: number;
  deadline: number;
  sets: string[];
  tools: ModelTool[];
  redo: (ModelTool | 'floor')[];
}

function withServer(
  { model, modelsFolder, slots }: ModelOptions,
  use: (server: ModelServer) => Promise<Report>,
): Promise<Report> {
  return modelsFolder ? withOllama({ model, modelsFolder, slots }, use) : withEmbedded(userPath(model), use);
}

/** Has each tool judge each set on one real model. A run that was saved before is not made again. */
export function modelSuite(options: ModelOptions): Promise<Report> {
  const { model, deadline, tools, redo } = options;
  const sets = options.sets.map((set) => ({ set, cases: loadSet(set, options) }));
  return withServer(options, async (server) => {
    const rows: Row[] = [];
    for (const [turn, { set, cases }] of sets.entries()) {
      const conditions = digest(JSON.stringify([model, server.label, deadline, cases])).slice(0, 8);
      async function saved<Value>(name: ModelTool | 'floor', make: () => Promise<Value>): Promise<Value> {
        const file = join(resultsFolder, 'model', `${set}-${name}-${conditions}.json`);
        if (!existsSync(file) || redo.includes(name)) writeJson(file, await make());
        return JSON.parse(readFileSync(file, 'utf8')) as Value;
      }

      const floorSeconds = await saved('floor', () => measureFloor(cases, server));
      // The first tool differs from set to set, so that a drift in the machine's speed favours none.
      const first = turn % tools.length;
      for (const tool of [...tools.slice(first), ...tools.slice(0, first)]) {
        const run = await saved<Run>(tool, () => runTool(tool, cases, server, options));
        progress(
          `${set}, ${tool}: ${cases.length} cases in ${fixed(run.seconds, 0)} s, at load ${fixed(run.load, 1)}`,
        );
        rows.push({
          set,
          tool,
          expected: cases.map(({ expected }) => expected === 'pass'),
          floorSeconds,
          run,
        });
      }
    }
    const setting =
      `${basename(model)} on ${server.label}, ${casesAtOnce} cases at a time; ` +
      `${options.half} half of each public set; ${['promptfoo', 'autoevals'].map(versionOf).join(', ')}.`;
    const inOrder = sets.flatMap(({ set }) =>
      tools.flatMap((tool) => rows.filter((row) => row.set === set && row.tool === tool)),
    );
    return { markdown: [setting, ...modelTables(inOrder)], raw: inOrder };
  });
}
