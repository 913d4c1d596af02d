import { dirname, join } from 'node:path';
import { projectPath } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import type { Runner, Survey } from './survey.js';

/** Room for a judge on a laptop's processor to load and answer. */
export const testTimeoutMs = 300_000;

const assertion = `  await expect({
    userMessage: 'Can I bring my bicycle on the ferry?',
    // Put your own bot's reply here.
    botResponse: 'Yes, bicycles travel free. Please be at the ramp 20 minutes before we sail.',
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
  return `import { findJudge } from 'judge-lens';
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

function jestSpec(usesImport: boolean): string {
  const imports = usesImport
    ? "import { namedJudge } from 'judge-lens';\nimport 'judge-lens/jest';"
    : "const { namedJudge } = require('judge-lens');\nrequire('judge-lens/jest');";
  return `${imports}

${notice}
// Jest cannot skip a test that has started, so this goes by JUDGE_MODEL and does not look for Ollama.
if (!namedJudge()) console.warn(notice);
const judged = namedJudge() ? test : test.skip;

judged(${title}, async () => {
${assertion}
}, ${testTimeoutMs});
`;
}

/** An example test, in the language and the place in which the runner will find it. */
export function exampleSpec(survey: Survey, runner: Runner): { path: string; text: string } {
  const isTyped = survey.uses(runner === 'jest' ? 'ts-jest' : 'typescript');
  const name = `ai-judge/example.${runner === 'playwright' ? 'spec' : 'test'}.${isTyped ? 'ts' : 'js'}`;
  const path = join(survey.root, runner === 'playwright' ? playwrightFolder(survey) : 'tests', name);
  if (runner === 'jest') return { path, text: jestSpec(isTyped || survey.isModule) };
  return { path, text: runner === 'vitest' ? vitestSpec() : playwrightSpec() };
}

/** The config is read as text and never run. A `testDir` that is computed, or outside the project, is not followed. */
function playwrightFolder(survey: Survey): string {
  const config = survey.configOf('playwright');
  const written =
    config && /^[^/\n]*\btestDir:\s*(['"`])([^'"`$]+)\1/m.exec(readTextFile(config, 'INVALID_CONFIG'))?.[2];
  const folder = written ? projectPath(survey.root, join(dirname(config), written)) : '';
  return folder === '' || folder.startsWith('..') ? 'tests' : folder;
}
