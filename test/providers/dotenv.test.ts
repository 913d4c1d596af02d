import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../src/project/project.js';
import { completion, errorOf, projectWith, serve } from './servers.js';

async function askWithWindows1252(lines: string) {
  const { url } = await serve(() => completion());
  const { root, ask } = projectWith({ JUDGE_GATEWAY_BASE_URL: url });
  writeFileSync(join(root, '.env'), Buffer.from(lines, 'latin1'));
  return ask({}, { project: openProject(root) });
}

test("Windows-1252 in a comment of .env, or in the app's own variable, does no harm", async () => {
  const verdict = await askWithWindows1252('# clé du café\r\nJUDGE_MODEL=judge # é\r\nSHOP=Café\r\n');
  expect(verdict.pass).toBe(true);
});

test('Windows-1252 in a value that is used is an error that names it', async () => {
  expect(await errorOf(askWithWindows1252('JUDGE_MODEL=café'))).toMatchObject({
    code: 'INVALID_CONFIG',
    message: 'JUDGE_MODEL (from .env) is not UTF-8 text. Save it as UTF-8.',
  });
});
