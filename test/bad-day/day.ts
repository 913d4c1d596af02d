import { join } from 'node:path';
import { expect } from 'vitest';
import { readResults } from '../../src/store/results.js';
import { workbench } from '../calibration/workbench.js';
import { filesUnder } from '../support/run-built.js';
import { installBuild } from '../support/temp-project.js';

/** A workbench with the built package installed. */
export async function installed(...setup: Parameters<typeof workbench>) {
  const bench = await workbench(...setup);
  installBuild(bench.root, ['@playwright/test']);
  return bench;
}

/** A script that asserts each input in turn, and prints whether each passed. */
export const assertingScript = (inputs: object[]) => `import { expect } from 'judge-lens/playwright';
const passes = [];
for (const input of ${JSON.stringify(inputs)}) {
  try {
    await expect(input).toPassRubric();
    passes.push(true);
  } catch (error) {
    if (!error.matcherResult) throw error;
    passes.push(false);
  }
}
console.log(JSON.stringify(passes));`;

/** The right verdicts of cases from `casesOf`. */
export const passesOf = (cases) => cases.map(({ input }) => input.botResponse.includes('apple'));

/** Every record is whole, every result is right, and none is in a folder that git would take. */
export function expectSoundFolder(root: string) {
  const files = filesUnder(join(root, '.judge'));
  for (const [path, text] of Object.entries(files).filter(([name]) => name.endsWith('.json'))) {
    expect(JSON.parse(text).version, path).toBe(1);
    expect(files['.gitignore']).toContain('*');
  }
  for (const { outcome, verdict } of readResults(root))
    expect(outcome).toBe(verdict!.input.botResponse!.includes('apple') ? 'pass' : 'fail');
}

export const temporaryFiles = (root: string) =>
  Object.keys(filesUnder(join(root, '.judge'))).filter((name) => /\.\d+$/.test(name));

/** A dataset that is a person's work: labels, a comment, and one label still to confirm. */
export const labelledText = `// Labels that must outlive anything.
${JSON.stringify(
  [
    { name: 'café', expected: 'fail', note: 'Curt.', input: { botResponse: 'No.', rubric: ['Is kind'] } },
    { expected: 'pass', reviewed: false, input: { botResponse: 'Gladly.', rubric: ['Is kind'] } },
  ],
  null,
  2,
)}
`;
