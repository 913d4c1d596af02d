import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { writeJson } from '../harness/folders.js';
import { generateCases } from '../harness/generated-cases.js';

export function writeCases(root: string, count: number): void {
  writeJson(join(root, 'cases.json'), { cases: generateCases(count) });
}

/** Noise does not compress, so the file is about as large as asked. */
export function writeScreenshot(root: string, kilobytes: number): void {
  const width = Math.ceil(Math.sqrt((kilobytes * 1000) / 3));
  const data = randomBytes(width * width * 3);
  writeFileSync(join(root, 'screenshot.png'), encode({ width, height: width, channels: 3, data }));
}

const imports = {
  vitest: "import { expect, test } from 'vitest';\nimport 'judge-lens/vitest';",
  jest: "require('judge-lens/jest');",
  playwright: "import { expect, test } from 'judge-lens/playwright';",
};
export type Runner = keyof typeof imports;

/** One test file with a test per case. The four matchers take turns, under `.not` where the case fails. */
export function writeSpec(root: string, runner: Runner, count: number): void {
  writeScreenshot(root, 50);
  const tests = generateCases(count).map(({ name, expected, input }, index) => {
    const { rubric, ...exchange } = input;
    const [received, call] = [
      [input, 'toPassRubric()'],
      [input, 'toScoreAtLeast(80)'],
      [exchange, `toBeGroundedIn('The ${name} ships on Tuesday.')`],
      [{ ...exchange, image: 'screenshot.png' }, `toMatchImage('Shows the ${name}.')`],
    ][index % 4] as [object, string];
    const not = expected === 'pass' ? '' : '.not';
    return `test('${name}', async () => {\n  await expect(${JSON.stringify(received)})${not}.${call};\n});`;
  });
  writeFileSync(join(root, 'orders.spec.js'), [imports[runner], ...tests].join('\n'));
  // Each runner would otherwise look upward, and find this repository's own configuration.
  writeJson(join(root, 'package.json'), runner === 'jest' ? { jest: { transform: {} } } : { type: 'module' });
  if (runner !== 'jest') writeFileSync(join(root, `${runner}.config.js`), 'export default {};');
}
