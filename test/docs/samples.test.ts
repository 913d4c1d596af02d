import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { typeErrors } from '../matchers/type-errors.js';
import { createProject, installBuild, repository } from '../support/temp-project.js';

/** What the reader is taken to have installed. */
const packages = ['@playwright/test', '@jest/globals', '@types/node', 'ai', 'expect', 'vitest'];

/** A page's TypeScript blocks as modules, padded so that an error's line is the page's line. */
function samplesOf(page: string, text: string) {
  return [...text.matchAll(/^( *)```(?:ts|typescript)\b.*\n([^]*?)^\1```/gm)].map(
    ({ 2: code, index }, count) => {
      const linesBefore = text.slice(0, index).split('\n').length;
      return [`${page}.${count + 1}.ts`, `${'\n'.repeat(linesBefore)}${code}export {};\n`] as const;
    },
  );
}

test('every TypeScript sample in the README and the docs compiles against the built package', () => {
  const pages = ['README.md', ...readdirSync(join(repository, 'docs')).map((name) => `docs/${name}`)].filter(
    (page) => page.endsWith('.md') && existsSync(join(repository, page)),
  );
  const samples = pages.flatMap((page) => samplesOf(page, readFileSync(join(repository, page), 'utf8')));
  // This one is wrong on purpose: it shows that blocks are found, and that the package's types are not `any`.
  const wrong = samplesOf(
    'wrong.md',
    "Text\n\n```ts\nimport { judgeResponse } from 'judge-lens';\njudgeResponse({ rubric: 1 });\n```\n",
  );
  const files = Object.fromEntries([...samples, ...wrong]);
  const project = createProject(files);
  onTestFinished(project.remove);
  installBuild(project.root, packages);

  expect(samples.length).toBeGreaterThan(0);
  expect(typeErrors(project.root, Object.keys(files), { module: 'nodenext' })).toEqual([
    expect.stringMatching(/^wrong\.md\.1\.ts:5: Type 'number' is not assignable/),
  ]);
});
