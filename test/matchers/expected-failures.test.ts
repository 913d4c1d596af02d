import { describe, expect, test } from 'vitest';
import { prelude } from './shared-cases.js';
import { useRun } from './use-run.js';

const cases = (marked: string) => `${prelude}
const later = async (input) => { await new Promise(() => {}); await checkFerry(input); };
${marked}('a failing verdict', async () => { await expect(partial).toPassRubric(); });
${marked}('a failing verdict that cancels another', async () => {
  await Promise.all([expect(partial).toPassRubric(), expect(unique('one', 'hung')).toPassRubric()]);
});
${marked}('a judge in error', async () => { await expect(unique('one', 'locked')).toPassRubric(); });
${marked}('a matcher with no await', () => { expect(good).toPassRubric(); });
${marked}('a function with no await', () => { later(good); });
`;

describe.each([
  [
    'playwright',
    {
      'playwright.config.js': '',
      'a.spec.ts': `import { expect, test } from 'judge-lens/playwright';${cases('test.fail')}`,
    },
  ],
  [
    'vitest',
    {
      'a.test.ts': `import { expect, test } from 'vitest'; import 'judge-lens/vitest';${cases('test.fails')}`,
    },
  ],
  ['jest', { 'package.json': '{}', 'a.test.js': `require('judge-lens/jest');${cases('test.failing')}` }],
] as const)('%s, in a test that is expected to fail', (runner, files) => {
  const run = useRun(runner, files);

  test.each(['a failing verdict', 'a failing verdict that cancels another'])('%s satisfies it', (title) => {
    expect(run.test(title).passed).toBe(true);
  });

  test.each(['a judge in error', 'a matcher with no await', 'a function with no await'])(
    '%s does not',
    (title) => {
      expect(run.test(title).passed).toBe(false);
    },
  );
});
