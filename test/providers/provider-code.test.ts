import { expect, test, vi } from 'vitest';
import { judge } from '../../src/engine/judge.js';
import { openProject } from '../../src/project/project.js';
import { runNode } from '../support/run-built.js';
import { installBuild } from '../support/temp-project.js';
import { errorOf, ferry, passing, projectWith } from './servers.js';

const configFile = 'config/aiJudge.config.ts';
const replyOf = (answer: string) => JSON.stringify(passing.replace('yes', answer));
const answering = (answer: string) => `{ complete: async () => ({ text: ${replyOf(answer)}, stop: 'end' }) }`;

/** `ask` reads the config file afresh, as a new run does. */
function acmeProject(files: Record<string, string>) {
  const project = projectWith({ JUDGE_MODEL: 'acme/m' }, files);
  return {
    ...project,
    ask: (options = {}) => judge(ferry, { project: openProject(project.root), ...options }),
  };
}

test('a pass does not outlive an edit to a file that the config file imports for its effect', async () => {
  const { ask, write, root } = acmeProject({ [configFile]: `import './acme'; export default {};` });
  installBuild(root);
  for (const answer of ['yes', 'no']) {
    write(
      'config/acme.ts',
      `import { registerProvider } from 'judge-lens'; registerProvider('acme', ${answering(answer)});`,
    );
    expect((await ask()).pass).toBe(answer === 'yes');
  }
});

test("an upgrade of the provider's package, or another address for its SDK, is a miss", async () => {
  const manifest = 'node_modules/@acme/openai/package.json';
  const { ask, write } = acmeProject({
    [configFile]: `import acme from '@acme/openai'; export default { providers: { acme } };`,
    [manifest]: '{ "version": "1.0.0" }',
    'node_modules/@acme/openai/index.js': `module.exports = ${answering('yes')};`,
  });
  await ask();
  write(manifest, '{ "version": "1.1.0" }');
  expect([(await ask()).cost.calls, (await ask()).cost.calls]).toEqual([1, 0]);
  vi.stubEnv('OPENAI_BASE_URL', 'https://other.invalid');
  expect((await ask()).cost.calls).toBe(1);
});

test('an address counts however the code reads it, and a proxy does not', async () => {
  const { ask } = acmeProject({
    [configFile]: `const { ACME_URL, HTTPS_PROXY } = process.env; export default { providers: { acme: ${answering('yes')} } };`,
  });
  await ask();
  vi.stubEnv('HTTPS_PROXY', 'http://proxy.invalid');
  expect((await ask()).cost.calls).toBe(0);
  vi.stubEnv('ACME_URL', 'https://other.invalid');
  expect((await ask()).cost.calls).toBe(1);
});

test('a replay-only run sees that a provider describes another build', async () => {
  const describe = 'describe: async () => ({ build: process.env.DEPLOYMENT })';
  const { ask } = acmeProject({
    [configFile]: `export default { providers: { acme: { ...${answering('yes')}, ${describe} } } };`,
  });
  vi.stubEnv('DEPLOYMENT', 'old');
  await ask();
  expect((await ask({ cache: 'only' })).pass).toBe(true);
  vi.stubEnv('DEPLOYMENT', 'new');
  expect((await errorOf(ask({ cache: 'only' }))).code).toBe('CACHE_MISS');
});

test('a provider registered elsewhere is keyed by its file, whichever runner rewrites that', async () => {
  const judging = `require('./acme.js');
    const judged = () => require('judge-lens').judgeResponse(${JSON.stringify(ferry)});`;
  const { root, write } = acmeProject({
    'package.json': '{}',
    'script.js': `${judging} judged().then(({ pass }) => console.log(String(pass)));`,
    'acme.test.js': `${judging} test('replays', async () => expect((await judged()).pass).toBe(false));`,
  });
  installBuild(root, ['jest']);
  for (const answer of ['yes', 'no']) {
    write(
      'acme.js',
      `const text = ${replyOf(answer)};
      require('judge-lens').registerProvider('acme', { complete: async () => ({ text, stop: 'end' }) });`,
    );
    expect((await runNode(root, ['script.js'])).stdout).toBe(`${answer === 'yes'}\n`);
  }
  const replay = await runNode(root, ['node_modules/jest/bin/jest.js', '--coverage'], {
    env: { JUDGE_CACHE: 'only' },
  });
  expect(replay.code, replay.stderr).toBe(0);
});
