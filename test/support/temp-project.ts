import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repository = fileURLToPath(new URL('../..', import.meta.url));

/** A project folder outside the checkout. Call `remove` when done. */
export function createProject(files: Record<string, string | Uint8Array> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'judge-lens-')));
  const write = (path: string, content: string | Uint8Array) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  };
  for (const [path, content] of Object.entries({ 'package.json': '{ "type": "module" }', ...files })) {
    write(path, content);
  }
  return { root, write, remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }) };
}

/** Copies the built package into a project as an install would, and links the named packages beside it. */
export function installBuild(root: string, packages: string[] = []) {
  for (const part of ['package.json', 'dist']) {
    cpSync(join(repository, part), join(root, 'node_modules/judge-lens', part), { recursive: true });
  }
  for (const name of ['zod', ...packages]) {
    const link = join(root, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(realpathSync(join(repository, 'node_modules', name)), link, 'junction');
  }
}
