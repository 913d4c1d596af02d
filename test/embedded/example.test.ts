import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { judgeExample } from '../../scripts/start/judge-example.js';
import { startJudgeServer } from '../support/judge-server.js';
import { createProject, installBuild, repository } from '../support/temp-project.js';

const server = await startJudgeServer({ decide: ({ item }) => !item.includes('24 hours') });
const { root, write, remove } = createProject();
for (const part of ['app', 'tests', 'playwright.config.ts']) {
  cpSync(join(repository, 'examples/support-bot', part), join(root, part), { recursive: true });
}
installBuild(root, ['@playwright/test']);

afterAll(async () => {
  await server.close();
  remove();
});

async function judge(model = server.env.JUDGE_MODEL) {
  vi.stubEnv('JUDGE_GATEWAY_BASE_URL', server.url);
  vi.stubEnv('JUDGE_MODEL', model);
  const said: string[] = [];
  await judgeExample(root, (text) => said.push(text));
  return said.join('\n').split('Every checklist:')[1]!;
}

test("npm start prints the example's checklists, survives its failing test, and calls no model the second time", async () => {
  const first = await judge();
  expect(first.match(/^Received: \w+/gm)?.map((line) => line.slice(10))).toEqual([
    'pass',
    'fail',
    'pass',
    'pass',
    'pass',
  ]);
  expect(first).toContain('✗ Says that a refund needs 24 hours of notice');
  expect(server.requests).toHaveLength(5);

  expect((await judge()).match(/replayed with no call/g)).toHaveLength(5);
  expect(server.requests).toHaveLength(5);
});

test('npm start fails when the judge cannot answer, or a test breaks for another reason', async () => {
  write(
    'tests/support-bot.spec.ts',
    `import { expect, test } from 'judge-lens/playwright';
    test('judged', () => expect({ botResponse: 'Hi', rubric: ['Greets'] }).toPassRubric());
    test('broken', () => expect(1).toBe(2));`,
  );
  await expect(judge('embedded/./absent.gguf')).rejects.toThrow(/judge could not answer.*absent\.gguf/);
  await expect(judge()).rejects.toThrow('a reason other than a verdict');
});
