import { expect, test } from 'vitest';
import { openProject } from '../../src/project/project.js';
import { judgedProject } from '../engine/setup.js';
import { runNode } from '../support/run-built.js';
import { installBuild } from '../support/temp-project.js';

const config = `
import assert from 'node:assert/strict';
import path, { join } from 'node:path';
import * as os from 'os';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { defineConfig } from 'judge-lens';
import Legacy, { helper } from 'legacy';
import modern, { named } from 'modern';
import * as whole from 'modern';
import data from './data.json' with { type: 'json' };
import own from './own.js';

assert.deepEqual(
  [path.posix.join('a', 'b'), typeof join, typeof os.EOL, new Legacy().kind, helper(), modern, named, whole.named, data, own],
  ['a/b', 'function', 'string', 'class', 'helper', 'default', 'named', 'named', { model: 'm' }, 'own'],
);
const acme = createOpenAICompatible({ name: 'acme', baseURL: process.env.ACME_URL! });
export default defineConfig({ judges: { sdk: { model: acme(data.model) } } });`;

const judging = `.judgeResponse({ botResponse: 'Noon.', rubric: ['Says noon'], model: 'sdk' })
  .then(({ pass, judge, cost }) => console.log(pass, judge, cost.calls));`;

test('every ordinary import works in the config file, from either build, and the two share their votes', async () => {
  const { root, server } = await judgedProject(
    {},
    {
      'config/aiJudge.config.ts': config,
      'config/data.json': '{ "model": "m" }',
      'config/own.ts': "export default 'own' as string;",
      'node_modules/legacy/package.json': '{}',
      'node_modules/legacy/index.js':
        "module.exports = class { kind = 'class' }; module.exports.helper = () => 'helper';",
      'node_modules/modern/package.json': '{ "type": "module", "exports": { "import": "./index.js" } }',
      'node_modules/modern/index.js': "export default 'default'; export const named = 'named';",
      'ask.mjs': `(await import('judge-lens'))${judging}`,
      'ask.cjs': `require('judge-lens')${judging}`,
    },
  );
  installBuild(root, ['@ai-sdk/openai-compatible']);
  const env = { ACME_URL: server.url };
  expect(await runNode(root, ['ask.mjs'], { env })).toEqual({ code: 0, stdout: 'true sdk 1\n', stderr: '' });
  expect(await runNode(root, ['ask.cjs'], { env })).toEqual({ code: 0, stdout: 'true sdk 0\n', stderr: '' });
});

test.each([
  [
    'aiJudge.config.cjs',
    'aiJudge.config.cjs',
    (hint) => `module.exports = { judgeModelHints: ['${hint}'] };`,
  ],
  ['aiJudge.config.mjs', 'aiJudge.config.mjs', (hint) => `export const judgeModelHints = ['${hint}'];`],
  ['aiJudge.config.ts', 'hints.json', (hint) => `["${hint}"]`],
  ['aiJudge.config.ts', 'hints.cjs', (hint) => `module.exports = ['${hint}'];`],
])('%s is read afresh once %s is edited', async (file, edited, textWith) => {
  const importing = `import judgeModelHints from './${edited}'; export default { judgeModelHints };`;
  const { root, write } = await judgedProject({}, { [`config/${file}`]: importing });
  for (const hint of ['first', 'second']) {
    write(`config/${edited}`, textWith(hint));
    expect((await openProject(root).policy()).judgeModelHints).toEqual([hint]);
  }
});
