import { expect, test } from './fixtures.js';

test('the log channel opens', async ({ editor, project }) => {
  await editor.open(project.root);
  await editor.command('Judge: Show Log');
  await expect(editor.page.locator('.part.panel')).toContainText('Judge Lens');
});
