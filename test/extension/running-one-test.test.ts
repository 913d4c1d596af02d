import { execFile } from 'node:child_process';
import { readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { freshCacheMode } from '../../src/extension/rejudge/judge-plans.js';
import { testArguments } from '../../src/extension/rejudge/test-command.js';
import { openProject } from '../../src/project/project.js';
import { createProject, repository } from '../support/temp-project.js';

const title = '--costs "$(5)"? & more';
const heads = {
  playwright: "const { test } = require('@playwright/test'); const { describe } = test;",
  vitest: "import { describe, test } from 'vitest';",
  jest: '',
};

test.each(['playwright', 'vitest', 'jest'] as const)(
  '%s runs one test alone, whatever its title and path hold',
  async (runner) => {
    const file = 'my tests/[id]+.test.js';
    const spec = `${heads[runner]}
    describe('group', () => {
      for (const title of ${JSON.stringify([title, `${title} still`, 'other'])}) {
        test(title, () => require('node:fs').appendFileSync('ran.txt', title));
      }
    });`;
    const { root, remove } = createProject({ 'package.json': '{}', [file]: spec, 'other.test.js': spec });
    onTestFinished(remove);
    symlinkSync(realpathSync(join(repository, 'node_modules')), join(root, 'node_modules'), 'junction');
    const args = testArguments(root, { runner, file, title: ['group', title] });
    await promisify(execFile)(process.execPath, args, { cwd: root });
    expect(readFileSync(join(root, 'ran.txt'), 'utf8')).toBe(title);
  },
);

test.each([
  ['on', 'refresh'],
  ['only', 'refresh'],
  ['off', 'off'],
])('with JUDGE_CACHE=%s, a re-judge uses %s', (setting, mode) => {
  const { root, remove } = createProject({ '.env': `JUDGE_CACHE=${setting}` });
  onTestFinished(remove);
  expect(freshCacheMode(openProject(root))).toBe(mode);
});
