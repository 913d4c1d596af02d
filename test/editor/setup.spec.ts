import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { once } from 'node:events';
import { repository } from '../support/temp-project.js';
import { expect, test } from './fixtures.js';
import { read, vitestHead } from './specs.js';

test('the walkthrough sets a project up, Select Model names its judge, and a key reaches no file', async ({
  editor,
  project,
}) => {
  const authorizations: (string | undefined)[] = [];
  const provider = createServer((request, response) => {
    authorizations.push(request.headers.authorization);
    response.writeHead(401).end('{}');
  }).listen(0, '127.0.0.1');
  await once(provider, 'listening');
  provider.unref();
  const address = `http://127.0.0.1:${(provider.address() as AddressInfo).port}/v1`;
  rmSync(join(project.root, '.env'));
  project.write('package.json', '{ "type": "module", "devDependencies": { "vitest": "*" } }');
  project.write('env/environments.json', JSON.stringify({ common: { JUDGE_GATEWAY_BASE_URL: address } }));
  await editor.open(project.root);
  await editor.openSideBar();
  // The editor registers walkthroughs some seconds after it starts.
  await expect(async () => {
    await editor.page.getByText('Take the tour').click();
    await expect(editor.page.getByText('Set up your project', { exact: true })).toBeVisible({
      timeout: 2000,
    });
  }).toPass({ timeout: 30_000 });
  await editor.page
    .locator('.gettingStartedContainer')
    .getByRole('button', { name: 'Set Up Project' })
    .click();
  await expect(editor.lens('Judge now')).toBeVisible();
  await expect(editor.treeRow('starter.json')).toContainText('20 cases · 20 model-labelled');

  await editor.clickLens('Judge now');
  await editor.choose('No judge is configured', 'Select Model');
  await editor.pick('Another model');
  const key = 'sk-not-a-real-key-0123456789';
  await editor.answer('A model id', key);
  await expect(editor.page.locator('.quick-input-message')).toContainText('looks like an API key');
  await editor.answer('API key', 'house-judge');
  await expect(editor.statusBar).toContainText('house-judge');
  expect(read(project.root, '.env')).toBe('JUDGE_MODEL=house-judge\n');
  expect(read(project.root, '.gitignore')).toBe('.env\n');

  await editor.clickLens('Judge now');
  await editor.choose('JUDGE_API_KEY', 'Set API Key');
  await editor.pick('Gateway');
  await editor.answer('secret storage', key);
  await expect(editor.notice('JUDGE_API_KEY is stored')).toBeVisible();
  await editor.clickLens('Judge now');
  await expect.poll(() => authorizations.at(-1)).toBe(`Bearer ${key}`);
  const files = readdirSync(project.root, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(files.filter(({ parentPath, name }) => read(parentPath, name).includes(key))).toEqual([]);
  await editor.command('Judge: Show Log');
  await expect(editor.page.locator('.part.panel')).toContainText('JUDGE_API_KEY');
  await expect(editor.page.locator('.part.panel')).not.toContainText(key);

  await test.step('the stored key is not sent to another server', async () => {
    const other = createServer((request, response) => provider.emit('request', request, response));
    await once(other.listen(0, '127.0.0.1').unref(), 'listening');
    const elsewhere = `http://127.0.0.1:${(other.address() as AddressInfo).port}/v1`;
    project.write('env/environments.json', JSON.stringify({ common: { JUDGE_GATEWAY_BASE_URL: elsewhere } }));
    authorizations.length = 0;
    await editor.clickLens('Judge now');
    await expect.poll(() => authorizations).toEqual([undefined]);
    other.close();
  });
  provider.close();
});

test("one of the editor's language models judges, with no provider's SDK loaded from a small package", async ({
  editor,
  project,
}) => {
  project.write('.env', 'JUDGE_MODEL=vscode/house-1\n');
  project.write(
    'a.test.ts',
    `${vitestHead}test('a', () => expect({ botResponse: 'Hello', rubric: ['Says hello'] }).toPassRubric());`,
  );
  await editor.open(project.root);
  await editor.openFile('a.test.ts');
  await editor.clickLens('Judge now');
  await expect(editor.lens('✓ 100')).toBeVisible();
  await expect(await editor.hover("test('a'", 'toPassRubric')).toContainText(
    'The house model read the response.',
  );

  await editor.command('House: List Modules');
  const isSdk = (file: string) => readFileSync(file, 'utf8').includes('X-Stainless-Lang');
  await expect(() => {
    const loaded = (JSON.parse(read(project.root, 'modules.json')) as string[]).filter((file) =>
      file.includes('dist/cjs'),
    );
    const folder = dirname(loaded.find((file) => file.endsWith('extension.js'))!);
    expect(
      readdirSync(folder)
        .map((name) => join(folder, name))
        .filter(isSdk),
    ).toHaveLength(2);
    expect(loaded.filter(isSdk)).toEqual([]);
  }).toPass({ timeout: 20_000 });
  expect(statSync(join(repository, 'judge-lens.vsix')).size).toBeLessThan(2_000_000);

  await test.step("an embedded model's download shows its percentage, and can be cancelled", async () => {
    project.write('node_modules/node-llama-cpp/package.json', '{}');
    project.write('.env', 'JUDGE_MODEL=embedded/house/small/q8.gguf\nJUDGE_MODELS_DIR=models\n');
    await editor.page.keyboard.press('Escape');
    await editor.clickLens(/^Re-judge$/);
    await editor.choose(/Downloading house\/small\/q8.gguf.* 25% of 4 MB/, 'Cancel');
    await expect.poll(() => readdirSync(join(project.root, 'models/house/small'))).toEqual([]);
  });
});
