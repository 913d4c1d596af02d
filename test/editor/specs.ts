import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installBuild } from '../support/temp-project.js';

export const vitestHead = "import 'judge-lens/vitest';\nimport { expect, test } from 'vitest';\n";

/** Runs a project's tests with real Vitest, as a terminal beside the editor would, and gives their output. */
export function runVitest(root: string, packages: string[] = [], args: string[] = []) {
  if (!existsSync(join(root, 'node_modules/judge-lens'))) installBuild(root, ['vitest', ...packages]);
  const { TEST_WORKER_INDEX, ...env } = process.env;
  return new Promise<string>((resolve) =>
    execFile(
      process.execPath,
      ['node_modules/vitest/vitest.mjs', 'run', ...args],
      { cwd: root, env },
      (_, out, errors) => resolve(out + errors),
    ),
  );
}

/** The test judge meets a requirement when the response holds its last word, so this meets two of three. */
export const hoursSpec = `${vitestHead}
const ask = async (question: string) => \`About "\${question}": we open at nine and close at six.\`;
const rubric = ['Opens at nine', 'Closes at six', 'Is closed on Sunday'];

test('opening hours', async () => {
  await expect({ botResponse: await ask('hours'), rubric }).toPassRubric();
});
`;

export const read = (root: string, file: string) => readFileSync(join(root, file), 'utf8');
