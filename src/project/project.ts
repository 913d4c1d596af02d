import { dirname, relative, resolve, sep } from 'node:path';
import { up } from 'empathic/find';
import { loadPolicy, type Policy } from './policy.js';
import { loadSettings, type Settings, type SettingsLayer } from './settings.js';

/** A folder with a `package.json`, and the settings and policy that hold in it. */
export interface Project {
  root: string;
  settings: Settings;
  /** Runs the config file on first use. */
  policy(): Promise<Policy>;
}

/** The nearest folder at or above `folder` that has a `package.json`, or else `folder` itself. */
export function findProjectRoot(folder: string): string {
  const manifest = up('package.json', { cwd: folder });
  return manifest ? dirname(manifest) : resolve(folder);
}

/** Reads a project's files afresh. `fallbacks` are weaker than every file, such as the editor's stored keys. */
export function openProject(folder: string, fallbacks: readonly SettingsLayer[] = []): Project {
  const root = findProjectRoot(folder);
  let policy: Promise<Policy> | undefined;
  return { root, settings: loadSettings(root, fallbacks), policy: () => (policy ??= loadPolicy(root)) };
}

const projectsByFolder = new Map<string, Project>();

/** The project of a folder, whose files are read once in this process. Its environment is always read live. */
export function projectAt(folder: string = process.cwd()): Project {
  let project = projectsByFolder.get(folder);
  if (!project) {
    const root = findProjectRoot(folder);
    project = projectsByFolder.get(root) ?? openProject(root);
    projectsByFolder.set(folder, project).set(root, project);
  }
  return project;
}

/** A path as it is stored: relative to `root`, with forward slashes. */
export function projectPath(root: string, path: string): string {
  return relative(root, resolve(root, path)).split(sep).join('/');
}
