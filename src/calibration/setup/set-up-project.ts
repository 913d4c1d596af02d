import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applyEdits, findNodeAtLocation, modify } from 'jsonc-parser';
import { ignoreDotenv, isDotenvTracked } from '../../project/ignore-dotenv.js';
import { parseJsonText } from '../../project/json-text.js';
import { configFiles } from '../../project/policy.js';
import { projectPath } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import { recommendedModels } from '../../providers/catalog.js';
import { defaultDatasetFile, starterDatasetFile } from '../../records/dataset.js';
import { replaceUserFile } from '../../store/replace-file.js';
import { exampleSpec, testTimeoutMs } from './example-spec.js';
import { starterDataset } from './starter-dataset.js';
import { type Runner, type Survey, surveyProject } from './survey.js';
import { nightlyWorkflow, packageCommands } from './workflow.js';

/** What setting up did, and what is left for the user. */
export interface SetupReport {
  root: string;
  runner?: Runner;
  /** `file` is relative to the root. A file that is `edited` only gained a key or a line. */
  changes: { action: 'created' | 'edited' | 'kept'; file: string; what: string }[];
  nextSteps: string[];
}

type Change = SetupReport['changes'][number];

const configText = `import type { JudgeConfig } from 'judge-lens';

// The judge itself is named by JUDGE_MODEL, in .env or in the environment.
const config: JudgeConfig = {
  // The model for each \`tier\` that an assertion asks for:
  // tierModels: { simple: '${recommendedModels[1].id}', complex: '${recommendedModels[2].id}' },
  // How a model is graded. \`judge-lens calibrate\` suggests the line for a small one:
  // judges: { 'local/my-model': { grading: 'direct', cut: 0.6 } },
};

export default config;
`;

/** Adds what a project needs to start judging. It overwrites nothing, so a second run changes nothing. */
export function setUpProject(folder: string, options: { runner?: Runner } = {}): SetupReport {
  const survey = surveyProject(folder);
  const { root } = survey;
  const runner = options.runner ?? survey.runner;
  const config = configFiles.find((file) => existsSync(join(root, file))) ?? 'config/aiJudge.config.ts';
  const example = runner && exampleSpec(survey, runner);
  const timeout = runner === 'vitest' ? vitestTimeouts(survey) : {};
  const changes = [
    addScript(root, 'judge:calibrate', 'judge-lens calibrate'),
    ...(example ? [create(root, example, `an example test for ${runner}`)] : []),
    addStarterCases(root),
    create(root, { path: join(root, config), text: configText }, 'the config file'),
    create(root, nightlyWorkflow(survey), 'nightly calibration'),
    keepKeysOutOfGit(root),
    ...(timeout.change ? [timeout.change] : []),
  ];
  const { packageManager, workspace } = survey;
  const { add, exec } = packageCommands[packageManager];
  const settingsFile =
    root === workspace ? '.env' : `this package's own .env (${projectPath(workspace, join(root, '.env'))})`;
  const nextSteps = [
    // The name is not ours on any registry, so it must not be offered for install.
    !survey.uses('judge-lens') && `Install the package from its tarball: ${add} <path to judge-lens.tgz>`,
    !runner &&
      'No test runner was found. Install Playwright, Vitest or Jest, and set up again for an example test.',
    timeout.advice,
    example?.advice,
    isDotenvTracked(root) &&
      'Git tracks .env, so a key in it would be committed. Run "git rm --cached .env" first, or keep keys in the environment.',
    [
      `Name a judge in ${settingsFile}. Use a hosted model such as anthropic/<model> with its key, or one of:`,
      ...recommendedModels.map(({ id, needs }) => `    JUDGE_MODEL=${id} (needs ${needs})`),
    ].join('\n'),
    `Check that it answers: ${exec} judge-lens doctor`,
    `Run your tests, and then measure the judge: ${packageManager} run judge:calibrate`,
    `Gates need labels of your own. Draft them from your tests: ${exec} judge-lens calibrate --harvest ${defaultDatasetFile}`,
  ].filter((step) => typeof step === 'string');
  return { root, runner, changes, nextSteps };
}

/** Only Vitest counts judging against a test's time. A config that is code is the user's to edit. */
function vitestTimeouts(survey: Survey): { change?: Change; advice?: string } {
  const { root } = survey;
  const config = survey.configOf('vitest');
  const written = config ? readTextFile(config, 'INVALID_CONFIG') : '';
  const missing = ['testTimeout', 'hookTimeout']
    .filter((name) => !written.includes(name))
    .map((name) => `${name}: ${testTimeoutMs}`)
    .join(', ');
  if (missing === '') return {};
  if (config) {
    return {
      advice: `Add test: { ${missing} } to ${projectPath(root, config)}. The example sets its own limit, but Vitest's defaults are too short for a judge.`,
    };
  }
  const text = `import { defineConfig } from 'vitest/config';\n\nexport default defineConfig({ test: { ${missing} } });\n`;
  return {
    change: create(root, { path: join(root, 'vitest.config.mjs'), text }, 'timeouts long enough for a judge'),
  };
}

function addStarterCases(root: string): Change {
  if (existsSync(join(root, defaultDatasetFile)))
    return { action: 'kept', file: defaultDatasetFile, what: 'already there, so no starter cases are added' };
  const starter = { path: join(root, starterDatasetFile), text: starterDataset() };
  return create(root, starter, 'starter cases, model-labelled');
}

function keepKeysOutOfGit(root: string): Change {
  const file = '.gitignore';
  const action = existsSync(join(root, file)) ? 'edited' : 'created';
  return ignoreDotenv(root)
    ? { action, file, what: 'ignores .env, which can hold keys' }
    : { action: 'kept', file, what: 'Git already ignores .env' };
}

function create(root: string, { path, text }: { path: string; text: string }, what: string): Change {
  const file = projectPath(root, path);
  if (lstatSync(path, { throwIfNoEntry: false })) return { action: 'kept', file, what: 'already there' };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: 'wx' });
  return { action: 'created', file, what };
}

function addScript(root: string, name: string, command: string): Change {
  const keys = ['scripts', name];
  const file = 'package.json';
  const path = join(root, file);
  // Read without dropping a byte-order mark, so that it is written back.
  const [, mark = '', text = ''] = /^(\ufeff?)(.*)$/s.exec(readFileSync(path, 'utf8')) ?? [];
  const tree = parseJsonText(text, path, 'INVALID_CONFIG');
  const parent = findNodeAtLocation(tree, ['scripts']);
  if (findNodeAtLocation(tree, keys) || (parent && parent.type !== 'object')) {
    return { action: 'kept', file, what: `${keys.join('.')} is left as it is` };
  }
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  replaceUserFile(path, mark + applyEdits(text, modify(text, keys, command, { formattingOptions })));
  return { action: 'edited', file, what: `added ${keys.join('.')}` };
}
