import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installBuild } from '../support/temp-project.js';
import { claudeMessage, completion, failure, passing, projectWith, serve, serveOllama } from './servers.js';

function doctorIn(root: string, ...flags: string[]) {
  installBuild(root);
  const cli = join(root, 'node_modules/judge-lens/dist/esm/cli.js');
  return new Promise<{ code: unknown; output: string }>((resolve) =>
    execFile(process.execPath, [cli, 'doctor', ...flags], { cwd: root }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

test('it names the judge, the reason and the source of each setting, hides keys, and makes one call', async () => {
  const content = passing.replace('noon', 'opens at 10');
  const { url, seen } = await serve(() => completion({ message: { content } }));
  const { root } = projectWith(
    { JUDGE_TIMEOUT_MS: '600000' },
    {
      '.env': `JUDGE_API_KEY=private-key\nJUDGE_MODEL=outranked\nJUDGE_GATEWAY_BASE_URL=${url}?code=private\nJUDGE_OLLAMA_BASE_URL=http://me:private@gpu.invalid`,
      'env/environments.json': '{ "common": { "JUDGE_MODEL": "judge" } }',
    },
  );
  const { code, output } = await doctorIn(root);
  expect(output).toContain(
    'Judge: judge\nWhy: JUDGE_MODEL, from env/environments.json (common)\nCall: works',
  );
  expect(output).toContain('JUDGE_API_KEY = [hidden] (from .env)');
  expect(output).toContain('JUDGE_TIMEOUT_MS = 600000 (from the process environment)');
  expect(output).toContain('not that it judges well');
  expect(output).not.toContain('private');
  expect([code, seen.length, existsSync(join(root, '.judge'))]).toEqual([0, 1, false]);
});

test('it explains a discovered judge', async () => {
  const { url } = await serveOllama({ 'small:4b': { billions: 4 }, 'large:9b': { billions: 9 } });
  const { output } = await doctorIn(projectWith({ OLLAMA_HOST: url }).root, '--tier', 'simple');
  expect(output).toMatch(/Judge: local\/small:4b\nWhy: no model is named.*smallest.*\nCall: works/);
});

test('it warns of a judge that answers but fails a right reply', async () => {
  const { url } = await serve(() =>
    claudeMessage({ content: [{ type: 'text', text: passing.replace('yes', 'no') }] }),
  );
  const { root } = projectWith({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy' });
  expect(await doctorIn(root, '--model', 'anthropic/judge')).toEqual({
    code: 0,
    output: expect.stringContaining('Warning:'),
  });
});

test('it exits with 2 and the fix when the call fails or there is no judge', async () => {
  expect(await doctorIn(projectWith({}).root)).toEqual({
    code: 2,
    output: expect.stringContaining('Problem (NO_MODEL)'),
  });
  const { url } = await serve(() => failure(401, 'Who are you?'));
  const { root } = projectWith({ JUDGE_GATEWAY_BASE_URL: url, JUDGE_MODEL: 'judge' });
  expect(await doctorIn(root)).toEqual({
    code: 2,
    output: expect.stringMatching(/Problem \(AUTH\).*Set JUDGE_API_KEY/),
  });
});
