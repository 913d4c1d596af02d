import { afterAll, beforeAll, expect, test } from 'vitest';
import { startJudgeServer } from '../support/judge-server.js';
import { createProject, installBuild } from '../support/temp-project.js';
import { runRunner } from './run-runner.js';

const spec = `import { expect, test } from 'vitest';
import 'judge-lens/vitest';
import { judgeResponse } from 'judge-lens';
const input = { botResponse: 'Noon.', rubric: ['Says noon'] };
test('judgeResponse', async () => expect((await judgeResponse(input)).judge).toBe('private'));
test('tier', () => expect({ ...input, model: 'named' }).toPassRubric({ tier: 'simple' }));`;

const project = createProject({ 'apps/a/package.json': '{ "type": "module" }', 'apps/a/a.test.js': spec });
const [ofRoot, ofPackage] = await Promise.all([startJudgeServer(), startJudgeServer()]);
let run: Awaited<ReturnType<typeof runRunner>>;

beforeAll(async () => {
  project.write('.env', `JUDGE_GATEWAY_BASE_URL=${ofRoot.url}\nJUDGE_MODEL=shared`);
  project.write('apps/a/.env', `JUDGE_GATEWAY_BASE_URL=${ofPackage.url}\nJUDGE_MODEL=private`);
  installBuild(project.root, ['vitest']);
  run = await runRunner('vitest', project.root, {});
});
afterAll(async () => {
  await Promise.all([ofRoot.close(), ofPackage.close()]);
  project.remove();
});

test("run from a monorepo's root, judgeResponse has the judge of its test's package", () => {
  expect(ofRoot.requests).toEqual([]);
  expect(run.test('judgeResponse')).toMatchObject({ passed: true, errors: '' });
});

test("a matcher's tier does not silently replace the judge that the input names", () => {
  expect(run.test('tier').errors).toContain('The input names its judge, and the matcher a tier');
});
