import { describe, expect, test } from 'vitest';
import { prelude } from './shared-cases.js';
import { useRun } from './use-run.js';

const cases = (marked: string, retryOnce: string) => `${prelude}
const later = async (input) => { await new Promise(() => {}); await checkFerry(input); };
${marked}('a failing verdict', async () => { await expect(partial).toPassRubric(); });
${marked}('a failing verdict that cancels another', async () => {
  await Promise.all([expect(partial).toPassRubric(), expect(unique('one', 'hung')).toPassRubric()]);
});
${marked}('a judge in error', async () => { await expect(unique('one', 'locked')).toPassRubric(); });
${marked}('an error of judgeResponse', async () => { await judgeResponse(unique('one', 'locked')); });
${marked}('a failing verdict of judgeResponse', async () => { expect((await judgeResponse(partial)).pass).toBe(true); });
${marked}('a matcher with no await', () => { expect(good).toPassRubric(); });
${marked}('a function with no await', () => { later(good); });
${marked}('an agent eval with no check', () => runAgentEval({ agent: () => ({ text: '' }), run() {} }));
${marked}('a turn with no await', () => runAgentEval({ agent: async () => ({ text: '' }), run(t) { t.send('Hi'); t.completed(); } }));
${marked}('a poll that runs out with no verdict', async () => {
  await (expect.poll?.(() => unique('one', 'hung'), { timeout: 300 }) ?? expect({})).toPassRubric();
});
let attempts = 0;
const attempt = () => (typeof test.info === 'function' ? test.info().retry : attempts++);
const retried = () => ${marked}('a failing verdict after an error', async () => {
  await expect(attempt() === 0 ? unique('one', 'locked') : partial).toPassRubric();
});
${retryOnce}
`;

const agent = `import { runAgentEval } from 'judge-lens/agent'; import { judgeResponse } from 'judge-lens';`;

describe.each([
  [
    'playwright',
    {
      'playwright.config.js': '',
      'a.spec.ts': `import { expect, test } from 'judge-lens/playwright';${agent}${cases('test.fail', `test.describe('again', () => { test.describe.configure({ retries: 1 }); retried(); });`)}`,
    },
  ],
  [
    'vitest',
    {
      'a.test.ts': `import { describe, expect, test } from 'vitest'; import 'judge-lens/vitest';${agent}${cases('test.fails', `describe('again', { retry: 1 }, retried);`)}`,
    },
  ],
  [
    'jest',
    {
      'package.json': '{}',
      'a.test.js': `require('judge-lens/jest'); const { runAgentEval } = require('judge-lens/agent'); const { judgeResponse } = require('judge-lens');${cases('test.failing', `describe('again', () => { jest.retryTimes(1); retried(); });`)}`,
    },
  ],
] as const)('%s, in a test that is expected to fail', (runner, files) => {
  const run = useRun(runner, files);

  test.each([
    'a failing verdict',
    'a failing verdict of judgeResponse',
    'a failing verdict that cancels another',
    'a failing verdict after an error',
  ])('%s satisfies it', (title) => {
    expect(run.test(title).passed).toBe(true);
  });

  test.each([
    'a judge in error',
    'an error of judgeResponse',
    'a matcher with no await',
    'a function with no await',
    'a turn with no await',
    'a poll that runs out with no verdict',
    'an agent eval with no check',
  ])('%s does not', (title) => {
    expect(run.test(title).passed).toBe(false);
  });
});
