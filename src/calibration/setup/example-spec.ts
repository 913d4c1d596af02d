import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectPath } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import { exampleExchange } from './starter-dataset.js';
import type { Runner, Survey } from './survey.js';

/** Room for a judge on a laptop's processor to load and answer. */
export const testTimeoutMs = 300_000;

const assertion = `  await expect({
    userMessage: '${exampleExchange.userMessage}',
    // Put your own bot's reply here.
    botResponse: '${exampleExchange.botResponse}',
    rubric: ['Says that bicycles are allowed.', 'Says when to arrive.'],
  }).toPassRubric();`;

const title = "'the bot explains the bicycle rules'";
const notice = `const notice = 'Skipped: no judge is set up. Set JUDGE_MODEL, or run "judge-lens doctor".';`;

function playwrightSpec(): string {
  return `import { findJudge } from 'judge-lens';
import { expect, test } from 'judge-lens/playwright';

${notice}

test(${title}, async () => {
  test.setTimeout(${testTimeoutMs});
  if (!(await findJudge())) {
    console.warn(notice);
    test.skip(true, notice);
  }

${assertion}
});
`;
}

function vitestSpec(): string {
  return `// @vitest-environment node
import { findJudge } from 'judge-lens';
import 'judge-lens/vitest';
import { expect, test } from 'vitest';

${notice}

test(${title}, { timeout: ${testTimeoutMs} }, async ({ skip }) => {
  if (!(await findJudge())) {
    console.warn(notice);
    skip(notice);
  }

${assertion}
});
`;
}

function jestSpec(survey: Survey, isTyped: boolean): string {
  // TypeScript 6 loads no @types package unasked, and pnpm hides @jest/globals unless it is a dependency.
  const globals =
    isTyped && survey.uses('@types/jest')
      ? '/// <reference types="jest" />'
      : "import { expect, test } from '@jest/globals';";
  const imports =
    isTyped || survey.isModule
      ? `${globals}\nimport { namedJudge } from 'judge-lens';\nimport 'judge-lens/jest';`
      : "const { namedJudge } = require('judge-lens');\nrequire('judge-lens/jest');";
  return `/** @jest-environment node */
${imports}

${notice}
// Jest cannot skip a test that has started, so this goes by JUDGE_MODEL and does not look for Ollama.
if (!namedJudge()) console.warn(notice);
const judged = namedJudge() ? test : test.skip;

judged(${title}, async () => {
${assertion}
}, ${testTimeoutMs});
`;
}

/** An example test, in the language and the place in which the runner will find it, or `advice` if it may not. */
export function exampleSpec(survey: Survey, runner: Runner): { path: string; text: string; advice?: string } {
  const config = survey.configOf(runner);
  const isTyped =
    runner === 'jest' ? survey.uses('ts-jest') : survey.uses('typescript') || config?.endsWith('ts') === true;
  const name = `ai-judge/example.${runner === 'playwright' ? 'spec' : 'test'}`;
  const stem = join(survey.root, runner === 'playwright' ? playwrightFolder(survey) : 'tests', name);
  // A project that has since changed language keeps the example that it has.
  const path = [`${stem}.ts`, `${stem}.js`].find(existsSync) ?? `${stem}.${isTyped ? 'ts' : 'js'}`;
  const texts = { playwright: playwrightSpec, vitest: vitestSpec, jest: () => jestSpec(survey, isTyped) };
  const filter =
    config && /\b(include|roots|testMatch|testRegex)["']?:/.exec(readTextFile(config, 'INVALID_CONFIG'))?.[1];
  const advice =
    filter &&
    `${projectPath(survey.root, config)} sets "${filter}". If that leaves out ${projectPath(survey.root, path)}, move the example beside your tests.`;
  return { path, text: texts[runner](), advice };
}

/** The config is read as text and never run. A `testDir` that is computed, or outside the project, is not followed. */
function playwrightFolder(survey: Survey): string {
  const config = survey.configOf('playwright');
  const written =
    config && /^[^/\n]*\btestDir:\s*(['"`])([^'"`$]+)\1/m.exec(readTextFile(config, 'INVALID_CONFIG'))?.[2];
  const folder = written ? projectPath(survey.root, join(dirname(config), written)) : '';
  return folder === '' || folder.startsWith('..') ? 'tests' : folder;
}
