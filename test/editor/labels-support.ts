import { defaultDatasetFile } from '../../src/records/dataset.js';
import type { Editor } from './editor.js';
import { expect, type TempProject } from './fixtures.js';
import { heading } from './panels-support.js';
import { read } from './specs.js';

export const draft = (name: string, said: string, certainty: number) => `    {
      "name": "${name}",
      "expected": "${said}",
      "reviewed": false,
      "input": { "botResponse": "The ${name} reply.", "rubric": ["Is kind", "Is brief"] },
      "judgeSaid": "${said}",
      "judgeReasoning": "Reasons for ${name}.",
      "certainty": ${certainty}
    }`;
export const harvested = `{
  // Kept as it is.
  "cases": [
${[draft('sure', 'pass', 0.9), draft('doubtful', 'pass', 0.1), draft('middling', 'fail', 0.5)].join(',\n')}
  ]
}
`;

export async function review(editor: Editor, project: TempProject, text: string) {
  project.write(defaultDatasetFile, text);
  await editor.open(project.root);
  await editor.command('Judge: Review Labels');
  // Keys that are pressed before the page has the focus go to the workbench.
  await expect.poll(() => editor.webview.locator('main').evaluate(() => document.hasFocus())).toBe(true);
  const saved = () => read(project.root, defaultDatasetFile);
  return { view: editor.webview, keyboard: editor.page.keyboard, saved };
}

export const withLabel = (text: string, name: string, label: string) =>
  text.replace(
    new RegExp(`("${name}",\\s+"expected": )"\\w+"(,\\s+"reviewed": )false`),
    `$1"${label}"$2true`,
  );

/** Waits until the case on show takes a label. */
export const untilSeen = (editor: Editor) =>
  expect(editor.webview.locator('.foot')).toHaveAttribute('aria-busy', 'false');

/** Presses a key on the case with this name, as a person would once they have read it. */
export async function pressOn(editor: Editor, name: string, key: string) {
  await expect(heading(editor.webview)).toHaveText(name);
  await untilSeen(editor);
  await editor.page.keyboard.press(key);
}
