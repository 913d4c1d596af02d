import { defaultDatasetFile } from '../../src/records/dataset.js';
import { expect, test } from './fixtures.js';
import { read } from './specs.js';

test("a long dataset's lenses follow the view, and flip the case that they stand on", async ({
  editor,
  project,
}) => {
  const cases = Array.from({ length: 2000 }, (_, at) => ({
    expected: at === 1999 ? 'fail' : 'pass',
    input: { botResponse: `Reply ${at}`, rubric: ['Is kind'] },
  }));
  const text = JSON.stringify({ cases }, null, 2);
  project.write(defaultDatasetFile, text);
  await editor.open(project.root);
  await editor.openFile(defaultDatasetFile);
  await expect(editor.lens('2000 cases · all reviewed')).toBeVisible();
  await expect(editor.lens('Flip to fail').first()).toBeVisible();
  await editor.line('"cases"').click();
  await editor.page.keyboard.press('Control+End');
  await editor.clickLens('Flip to pass');
  await expect
    .poll(() => read(project.root, defaultDatasetFile) === text.replace('"fail"', '"pass"'))
    .toBe(true);
});
