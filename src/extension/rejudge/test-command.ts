import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { JudgeError } from '../../records/errors.js';
import type { AssertionResult } from '../../records/result.js';

const literally = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
/** Runners join a test's titles in different ways. */
const titlePattern = (title: string[]): string => `(?:^|\\s)${title.map(literally).join('(?: | > )')}`;

/** The arguments with which Node runs one test again. They go to no shell, so a title can hold anything. */
export function testArguments(
  root: string,
  { runner, file, title }: Pick<AssertionResult, 'runner' | 'file' | 'title'>,
): string[] {
  const path = resolve(root, file);
  const only = (flag: string, end: string): string[] =>
    title.length > 0 ? [`${flag}=${titlePattern(title)}${end}`] : [];
  switch (runner) {
    case 'playwright': {
      // Tags follow a title, and the file is a pattern too.
      const filter = `/${literally(file).replaceAll('/', '[\\\\/]')}$/`;
      return [
        programOf(root, '@playwright/test'),
        'test',
        filter,
        '--reporter=list',
        ...only('--grep', '(?: @.*)?$'),
      ];
    }
    case 'vitest':
      return [programOf(root, 'vitest'), 'run', path, ...only('--testNamePattern', '$')];
    case 'jest':
      return [
        ...jestFlagsOf(root),
        programOf(root, 'jest'),
        '--runTestsByPath',
        path,
        ...only('--testNamePattern', '$'),
      ];
    case 'script':
      return /\.[cm]?js$/.test(path) ? [path] : [programOf(root, 'tsx'), path];
  }
}

/** Jest runs ES modules only under this flag, which a project gives it in its test script. */
function jestFlagsOf(root: string): string[] {
  const flag = '--experimental-vm-modules';
  const manifest = join(root, 'package.json');
  return existsSync(manifest) && readFileSync(manifest, 'utf8').includes(flag) ? [flag] : [];
}

function programOf(root: string, name: string): string {
  let manifest: string;
  try {
    manifest = createRequire(join(root, 'package.json')).resolve(`${name}/package.json`);
  } catch (cause) {
    throw new JudgeError(
      'RUNTIME_MISSING',
      `${name} is not installed in ${root}. Install it, or run the test yourself.`,
      { cause },
    );
  }
  const { bin } = JSON.parse(readFileSync(manifest, 'utf8')) as { bin: string | Record<string, string> };
  return join(dirname(manifest), typeof bin === 'string' ? bin : (Object.values(bin)[0] ?? ''));
}
