import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createProject, installBuild } from '../support/temp-project.js';
import { typeErrors } from './type-errors.js';

/** Each `@ts-expect-error` is itself an error if the matchers' types have decayed to `any`. */
const uses = `
import { judgeResponse, type JudgeInput } from 'judge-lens';
export async function check(input: JudgeInput, shot: Buffer): Promise<void> {
  const pending: Promise<void> = expect(input).toPassRubric({ minScore: 80, jury: ['a', 'b'] });
  await pending;
  await expect(input).not.toScoreAtLeast(50, { samples: 3 });
  await expect(await judgeResponse(input)).toPassRubric();
  await expect(input).toBeGroundedIn(['a'] as const);
  await expect({ image: shot }).toMatchImage(shot, { strict: true });
  await expect(Promise.resolve(input)).resolves.toPassRubric();
  expect(1).toBe(1);
  // @ts-expect-error
  await expect(input).toPassRubric({ minscore: 80 });
  // @ts-expect-error
  await expect(input).toScoreAtLeast('80');
  // @ts-expect-error
  await expect(input).toBeGroundedIn();
}`;
const softAndPoll = `
export const more = (input: JudgeInput) => [expect.soft(input).toPassRubric(), expect.poll(() => input).toScoreAtLeast(50)];`;

const sources = {
  playwright: `import { expect, test } from 'judge-lens/playwright'; test('t', ({ page }) => page.close());${uses}${softAndPoll}`,
  merged: `import { expect as base, mergeExpects } from '@playwright/test'; import { expect as judging, judgeMatchers } from 'judge-lens/playwright';
    export const expect = mergeExpects(base.extend({ toBeMine: () => ({ pass: true, message: () => '' }) }), judging);
    export const extended = base.extend(judgeMatchers)({}).toPassRubric();${uses}`,
  'jest-imported': `import { expect } from '@jest/globals'; import 'judge-lens/jest';${uses}`,
  'jest-global': `import 'judge-lens/jest';${uses}`,
  vitest: `import { expect } from 'vitest'; import 'judge-lens/vitest';${uses}${softAndPoll}`,
};

const project = createProject({
  'package.json': '{}',
  ...Object.fromEntries(
    Object.entries(sources).flatMap(([name, text]) =>
      ['ts', 'mts', 'cts'].map((ending) => [`${name}.${ending}`, text]),
    ),
  ),
});
beforeAll(() =>
  installBuild(project.root, [
    '@playwright/test',
    '@jest/globals',
    '@types/jest',
    '@types/node',
    'expect',
    'vitest',
  ]),
);
afterAll(project.remove);

const nodenext = { module: 'nodenext' };
const bundler = { module: 'preserve', moduleResolution: 'bundler' };
const node10 = { module: 'commonjs', moduleResolution: 'node10', ignoreDeprecations: '6.0' };

// Vitest reads Jest's global matcher types, so it is compiled apart. It has no CommonJS build.
test.each([
  ['nodenext', 'mts', nodenext],
  ['nodenext', 'cts', nodenext],
  ['bundler', 'ts', bundler],
  ['node10', 'ts', node10],
])("Playwright's and Jest's matchers are typed under %s, in .%s files", (_, ending, settings) => {
  const files = ['playwright', 'merged', 'jest-imported', 'jest-global'].map((name) => `${name}.${ending}`);
  expect(typeErrors(project.root, files, { ...settings, types: ['node', 'jest'] })).toEqual([]);
});

test.each([
  ['nodenext', 'mts', nodenext],
  ['bundler', 'ts', bundler],
  ['node10', 'ts', node10],
])("Vitest's matchers are typed under %s, in .%s files", (_, ending, settings) => {
  expect(typeErrors(project.root, [`vitest.${ending}`], settings)).toEqual([]);
});

// Only one Vitest is installed, so each version is stood in for by the head of its own declaration.
test.each([
  ['3.2 and 4', 'T = any', 'T'],
  ['5', 'R extends void | Promise<void> = void, T = unknown', 'void, T'],
])("the matchers' types fit Vitest %s without skipLibCheck", (_, parameters, given) => {
  const user = createProject({
    'node_modules/vitest/package.json': '{ "type": "module", "types": "index.d.ts" }',
    'node_modules/vitest/index.d.ts': `export interface Assertion<${parameters}> { not: Assertion<${given}> }
      export declare function expect<T>(actual: T): Assertion<${given}>;`,
    'a.ts': `import { expect } from 'vitest'; import 'judge-lens/vitest';
      export const pending: Promise<void> = expect({}).not.toPassRubric();`,
  });
  onTestFinished(user.remove);
  installBuild(user.root, ['@types/node']);
  expect(typeErrors(user.root, ['a.ts'], { ...nodenext, skipLibCheck: false })).toEqual([]);
});
