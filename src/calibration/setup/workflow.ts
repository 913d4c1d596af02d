import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { projectPath } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import { providerVariables } from '../../providers/catalog.js';
import { defaultDatasetFile } from '../../records/dataset.js';
import type { PackageManager, Survey } from './survey.js';

/** How each package manager installs in CI, runs a package's command, and adds a development dependency. */
export const packageCommands: Record<PackageManager, { install: string; exec: string; add: string }> = {
  npm: { install: 'npm ci', exec: 'npx --no --', add: 'npm install --save-dev' },
  pnpm: {
    install: 'npm install --global pnpm@10 && pnpm install --frozen-lockfile',
    exec: 'pnpm exec',
    add: 'pnpm add --save-dev',
  },
  yarn: { install: 'corepack enable && yarn install', exec: 'yarn run', add: 'yarn add --dev' },
  bun: {
    install: 'npm install --global bun && bun install --frozen-lockfile',
    exec: 'bun run',
    add: 'bun add --dev',
  },
};

/** The nightly workflow. A monorepo's second package gets a file of its own. */
export function nightlyWorkflow({ root, repository, workspace, packageManager }: Survey): {
  path: string;
  text: string;
} {
  const { install, exec } = packageCommands[packageManager];
  const folder = projectPath(repository, root);
  const workingIn = (path: string): string =>
    `working-directory: ${JSON.stringify(projectPath(repository, path) || '.')}`;
  const servers = providerVariables.flatMap(({ urlVariable, keyVariable }) => [
    `          ${urlVariable}: \${{ vars.${urlVariable} }}`,
    `          ${keyVariable}: \${{ secrets.${keyVariable} }}`,
  ]);
  const text = `# Judges the labelled cases afresh every night, since a hosted model can change under the same name.
name: Judge calibration${folder && ` for ${folder.replace(/[^\w/.-]/g, '-')}`}

on:
  schedule:
    - cron: '23 3 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  not-set-up:
    if: vars.JUDGE_MODEL == ''
    runs-on: ubuntu-latest
    steps:
      - run: echo "::notice::Calibration is skipped until the repository has a JUDGE_MODEL variable and its API key as a secret."

  calibrate:
    if: vars.JUDGE_MODEL != ''
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          package-manager-cache: false
      - run: ${install}
        ${workingIn(workspace)}
      # Fails, with no call, until ${defaultDatasetFile} holds reviewed cases of your own.
      # Set these gates just below what your judge reaches today.
      - run: ${exec} judge-lens calibrate --no-cache --min-accuracy 85% --max-false-pass 0
        ${workingIn(root)}
        env:
          JUDGE_MODEL: \${{ vars.JUDGE_MODEL }}
          JUDGE_API_KEY_HEADER: \${{ vars.JUDGE_API_KEY_HEADER }}
          ANTHROPIC_WORKSPACE_ID: \${{ vars.ANTHROPIC_WORKSPACE_ID }}
${servers.join('\n')}
`;
  const pathOf = (suffix: string): string =>
    join(repository, `.github/workflows/judge-calibration${suffix}.yml`);
  const isAnothers =
    folder !== '' &&
    existsSync(pathOf('')) &&
    !namesFolder(readTextFile(pathOf(''), 'INVALID_CONFIG'), folder);
  return { path: pathOf(isAnothers ? `-${folder.replace(/\W+/g, '-')}` : ''), text };
}

/** Whatever quotes a formatter has since given it. */
function namesFolder(workflow: string, folder: string): boolean {
  return [...workflow.matchAll(/working-directory: *['"]?([^'"\r\n]+)/g)].some(
    ([, named]) => named === folder,
  );
}
