import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { any, up } from 'empathic/find';
import { getNodeValue } from 'jsonc-parser';
import * as z from 'zod';
import { parseJsonText } from '../../project/json-text.js';
import { findProjectRoot } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import { JudgeError } from '../../records/errors.js';

const runnerPackages = { playwright: '@playwright/test', vitest: 'vitest', jest: 'jest' };
export type Runner = keyof typeof runnerPackages;

const configEndings = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json'];

const lockFiles = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
} as const;
export type PackageManager = (typeof lockFiles)[keyof typeof lockFiles];

const named = z.record(z.string(), z.unknown()).catch({});
const manifestSchema = z.object({
  type: z.unknown().optional(),
  scripts: named,
  dependencies: named,
  devDependencies: named,
});

/** What kind of project a folder holds. */
export interface Survey {
  root: string;
  /** The top of the Git repository, where workflows live. */
  repository: string;
  /** Where dependencies are installed from: the top of a monorepo, or else the root. */
  workspace: string;
  packageManager: PackageManager;
  runner?: Runner;
  isModule: boolean;
  /** Whether the project or its workspace depends on a package. */
  uses(name: string): boolean;
  /** The nearest config file that a runner reads, up to the top of the workspace. */
  configOf(runner: Runner): string | undefined;
}

export function surveyProject(folder: string): Survey {
  const root = findProjectRoot(folder);
  if (!existsSync(join(root, 'package.json'))) {
    throw new JudgeError(
      'INVALID_CONFIG',
      `There is no package.json in or above ${root}. Run "npm init" first.`,
    );
  }
  const git = up('.git', { cwd: root });
  const lockFile = any(Object.keys(lockFiles), { cwd: root, last: git && dirname(git) });
  const workspace = lockFile ? dirname(lockFile) : root;
  const own = manifestOf(root);
  const manifests = [own, manifestOf(workspace)];
  const dependsOn = ({ dependencies, devDependencies }: Manifest, name: string): boolean =>
    name in dependencies || name in devDependencies;
  const runners = Object.keys(runnerPackages) as Runner[];
  return {
    root,
    repository: git ? dirname(git) : workspace,
    workspace,
    packageManager: Object.entries(lockFiles).find(([name]) => lockFile?.endsWith(name))?.[1] ?? 'npm',
    runner: [
      ...runners.filter((runner) => new RegExp(`\\b${runner}\\b`).test(String(own.scripts.test))),
      ...manifests.flatMap((manifest) =>
        runners.filter((runner) => dependsOn(manifest, runnerPackages[runner])),
      ),
    ][0],
    isModule: own.type === 'module',
    uses: (name) => manifests.some((manifest) => dependsOn(manifest, name)),
    configOf: (runner) =>
      any(
        (runner === 'vitest' ? [runner, 'vite'] : [runner]).flatMap((tool) =>
          configEndings.map((ending) => `${tool}.config.${ending}`),
        ),
        { cwd: root, last: workspace },
      ),
  };
}

type Manifest = z.infer<typeof manifestSchema>;

function manifestOf(folder: string): Manifest {
  const path = join(folder, 'package.json');
  const text = existsSync(path) ? readTextFile(path, 'INVALID_CONFIG') : '{}';
  const parsed = manifestSchema.safeParse(getNodeValue(parseJsonText(text, path, 'INVALID_CONFIG')));
  if (!parsed.success) throw new JudgeError('INVALID_CONFIG', `${path} must hold a JSON object.`);
  return parsed.data;
}
