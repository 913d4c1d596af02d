import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { startJudgeServer } from '../support/judge-server.js';
import { createProject, repository } from '../support/temp-project.js';

const run = promisify(execFile);

const spec = `import { expect, test } from 'judge-lens/playwright';
const botResponse = 'The ferry leaves from the harbour.';
test('right', () => expect({ botResponse, rubric: ['Names the harbour'] }).toPassRubric());
test('wrong', () => expect({ botResponse, rubric: ['Names the harbour', 'Gives the fare'] }).toPassRubric());`;

// It is among the model tests because it needs the package registry.
test('the tarball installs with scripts disabled into an empty Playwright project, and judges there', async () => {
  const server = await startJudgeServer();
  const { root, remove } = createProject({ 'package.json': '{ "private": true }', 'ferry.spec.ts': spec });
  onTestFinished(async () => {
    await server.close();
    remove();
  });
  const { version } = JSON.parse(
    readFileSync(join(repository, 'node_modules/@playwright/test/package.json'), 'utf8'),
  );

  await run('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', root], { cwd: repository });
  const tarball = readdirSync(root).find((name) => name.endsWith('.tgz'));
  await run(
    'npm',
    [
      'install',
      '-D',
      '--ignore-scripts',
      '--prefer-offline',
      '--no-audit',
      `./${tarball}`,
      `@playwright/test@${version}`,
    ],
    { cwd: root },
  );
  expect(readdirSync(join(root, 'node_modules'))).not.toContain('node-llama-cpp');

  const options = { cwd: root, env: { ...process.env, ...server.env } };
  const { stdout } = await run('npx', ['--no', '--', 'playwright', 'test', '--reporter=json'], options).catch(
    (failed) => failed,
  );
  const [right, wrong] = JSON.parse(stdout).suites[0].specs.map(({ tests }) => tests[0].results[0]);
  expect(right.status).toBe('passed');
  expect(wrong.error.message).toContain('Unmet: Gives the fare');
  expect(server.requests).toHaveLength(2);
  expect(readdirSync(join(root, '.judge/cache'))).toHaveLength(2);
  expect((await run('npx', ['--no', '--', 'judge-lens', '--help'], options)).stdout).toContain('calibrate');
});
