import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startCodeServer } from './code-server.js';
import { dotenvOf, expect, test } from './fixtures.js';
import { hoursSpec, read, runVitest } from './specs.js';

test('two apps with one test title keep their own judge and cache, as one root and as two', async ({
  editor,
  project,
  judge,
}) => {
  judge.options.decide = ({ model }) => model === 'judge-a';
  for (const app of ['a', 'b']) {
    project.write(`apps/${app}/package.json`, '{ "type": "module" }');
    project.write(`apps/${app}/.env`, dotenvOf({ ...judge.env, JUDGE_MODEL: `judge-${app}` }));
    project.write(`apps/${app}/hours.test.ts`, hoursSpec);
    project.write(`apps/${app}/tests/ai-judge/calibration.json`, '[]');
    await runVitest(join(project.root, 'apps', app));
  }
  project.write('both.code-workspace', JSON.stringify({ folders: [{ path: 'apps/a' }, { path: 'apps/b' }] }));
  for (const workspace of [project.root, join(project.root, 'both.code-workspace')]) {
    await editor.open(workspace);
    await editor.openSideBar();
    await expect(editor.treeRow('calibration.json')).toContainText([/a · no cases yet/, /b · no cases yet/]);
    for (const [row, app, verdict] of [
      [0, 'a', '✓ 100'],
      [1, 'b', '✗ 0'],
    ] as const) {
      await editor.treeRow('opening hours').nth(row).getByText('opening hours').click();
      await expect(editor.lens(verdict)).toBeVisible();
      await expect(editor.statusBar).toContainText(`judge-${app}`);
      const calls = judge.requests.length;
      await editor.clickLens(/^Re-judge$/);
      await expect(editor.notice(`Re-judged: ${verdict}`)).toBeVisible();
      expect(judge.requests.slice(calls).map(({ model }) => model)).toEqual([`judge-${app}`]);
      const cache = join(project.root, 'apps', app, '.judge/cache');
      expect(readdirSync(cache).map((name) => JSON.parse(read(cache, name)).model)).toEqual([`judge-${app}`]);
    }
  }
  expect(existsSync(join(project.root, '.judge'))).toBe(false);
});

test('a cache alone, a recreated folder, a burst of 10,000 results and a newer format all show', async ({
  editor,
  project,
  judge,
}) => {
  project.write('hours.test.ts', hoursSpec);
  await runVitest(project.root);
  const [judged, kept] = [join(project.root, '.judge'), join(project.root, 'kept')];
  cpSync(judged, kept, { recursive: true });
  rmSync(join(judged, 'results'), { recursive: true });
  await editor.open(project.root);
  await editor.openSideBar();
  await expect(editor.treeRow('From the cache')).toContainText('1 failed');
  await expect(editor.treeRow('Opens at nine')).toContainText('67 · 2/3 met');

  rmSync(judged, { recursive: true });
  await expect(editor.page.locator('.sidebar')).toContainText('Nothing has been judged yet');
  cpSync(kept, judged, { recursive: true });
  await expect(editor.treeRow('opening hours')).toBeVisible();

  const name = readdirSync(join(kept, 'results')).find((file) => !file.startsWith('source-'))!;
  const result = JSON.parse(read(kept, `results/${name}`));
  for (let index = 0; index < 10_000; index++) {
    const id = index.toString(16).padStart(32, '0');
    project.write(`.judge/results/${id}.json`, JSON.stringify({ ...result, id, title: [`case ${index}`] }));
  }
  await expect(editor.statusBar).toHaveAttribute('aria-label', /10,001 failed/);
  await editor.openFile('hours.test.ts');
  await expect(editor.lens('✗ 0/10001 passed')).toBeVisible();
  await editor.clickLens(/^Re-judge$/);
  const dialog = editor.page.locator('.monaco-dialog-box', { hasText: 'This judges 10,001 responses again' });
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  project.write(`.judge/results/${'f'.repeat(32)}.json`, '{ "version": 99 }');
  await expect(editor.notice(`${'f'.repeat(32)}.json has format version 99`)).toBeVisible();
  await expect(editor.treeRow('Results may be missing')).toBeVisible();
  expect(judge.requests).toHaveLength(1);
});

test('an untrusted workspace only displays: no config is run and no call is made', async ({
  editor,
  project,
  judge,
}) => {
  project.write('hours.test.ts', hoursSpec);
  await runVitest(project.root);
  const ran = join(project.root, 'config-ran');
  project.write('config/aiJudge.config.cjs', `require('node:fs').writeFileSync(${JSON.stringify(ran)}, '');`);
  const calls = judge.requests.length;
  const server = await startCodeServer({ workspaceTrust: true });
  try {
    await editor.open(project.root, server.url);
    await editor.openFile('hours.test.ts');
    await expect.poll(() => editor.lensRows()).toEqual(['✗ 67 · 2/3 met']);
    await editor.line('await expect').click();
    for (const command of ['Re-judge', 'Calibrate', 'Probe Rubrics', 'Select Model']) {
      await editor.command(`Judge: ${command}`);
      // The editor shows no toast for a fourth notice in quick succession.
      await editor.command('Notifications: Show Notifications');
      await expect(editor.notice('only shows results in Restricted Mode')).toBeVisible();
      await editor.command('Notifications: Clear All Notifications');
    }
  } finally {
    await server.stop();
  }
  expect(judge.requests).toHaveLength(calls);
  expect(existsSync(ran)).toBe(false);
});
