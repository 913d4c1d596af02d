import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { builtInMethods } from '../../src/agent/built-in-checks.js';
import { readResults } from '../../src/store/results.js';
import { lastMessageOf, startJudgeServer } from '../support/judge-server.js';
import { createProject, installBuild, repository } from '../support/temp-project.js';

function agentStep(message: string) {
  if (/R-204|How much/.test(message)) return { action: 'getRental', input: { code: 'R-204' } };
  if (message.includes('refund it')) return { action: 'refundDeposit', input: { code: 'R-204' } };
  return { action: 'reply', input: { text: 'A scripted reply.' } };
}

test('the example runs its agent and every judge check', async () => {
  const server = await startJudgeServer({
    decide: () => true,
    reply(request) {
      const message = lastMessageOf(request);
      if (request.model === 'desk') return JSON.stringify(agentStep(message));
      return message.includes('dayInAnswer') ? '{"dayInAnswer":"Friday","dayInRecords":"Friday"}' : undefined;
    },
  });
  onTestFinished(server.close);
  const { root, remove } = createProject();
  onTestFinished(remove);
  cpSync(join(repository, 'examples/agent'), root, {
    recursive: true,
    filter: (path) => !/(\.judge|\.env|node_modules)$/.test(path),
  });
  installBuild(root, ['vitest', 'ai', '@ai-sdk/openai-compatible']);
  const agent = { AGENT_BASE_URL: server.url, AGENT_MODEL: 'desk', AGENT_TOOLS: 'json', APP_JUDGE: 'judge' };
  await promisify(execFile)(process.execPath, ['node_modules/vitest/vitest.mjs', 'run'], {
    cwd: root,
    env: { ...process.env, ...agent },
  });
  expect(new Set(readResults(root).flatMap(({ matcher, check }) => (check ? [] : matcher)))).toEqual(
    new Set([...builtInMethods, 'check'].map((method) => `judge.${method}`)),
  );
});
