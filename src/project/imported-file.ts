import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, resolve, sep } from 'node:path';
import { file as findUp } from 'empathic/find';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';

const specifiers = /(?<=\b(?:from|require\(|import\(?)\s{0,9}['"])[^'"\n]+/g;
const endings = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];
/** These can be linked from a clone, and are still none of the user's code. */
const neverOwn = /^(node:|(judge-lens|zod|vitest|@playwright\/test|@jest\/globals)(\/|$))/;

export const scriptEnding = /\.[cm]?[jt]sx?$/;

/** The user's own files that a script's text seems to import. */
export function importedFiles(importer: string, text: string): string[] {
  const fileNamed = resolverFor(importer);
  return [...new Set(text.match(specifiers))].flatMap((specifier) => fileNamed(specifier) ?? []);
}

/** The installed packages that a script's text seems to import, each as `name@version`. */
export function importedPackages(importer: string, text: string): string[] {
  return [...new Set(text.match(specifiers))].flatMap((specifier) => {
    const [name] = /^(@[^/]+\/)?\w[^/]*/.exec(specifier) ?? [];
    if (name === undefined || neverOwn.test(specifier)) return [];
    const manifest = findUp(`node_modules/${name}/package.json`, { cwd: dirname(importer) });
    if (!manifest) return [];
    const { version } = JSON.parse(readFileSync(manifest, 'utf8')) as { version?: string };
    return `${name}@${version}`;
  });
}

/** Finds the user's own file that an import names: by a relative path, a path alias or a package of the workspace. */
export function resolverFor(importer: string): (specifier: string) => string | undefined {
  const folder = dirname(importer);
  let aliased: ((specifier: string) => string[]) | undefined;
  return (specifier) => {
    if (neverOwn.test(specifier)) return undefined;
    if (/^\.\.?(\/|$)/.test(specifier)) return fileAt(resolve(folder, specifier));
    aliased ??= unlessBroken(() => aliasesIn(folder)) ?? (() => []);
    const path =
      aliased(specifier).map(fileAt).find(Boolean) ??
      unlessBroken(() => createRequire(importer).resolve(specifier));
    return path && isAbsolute(path) && !path.split(sep).includes('node_modules') ? path : undefined;
  };
}

function aliasesIn(folder: string): ((specifier: string) => string[]) | null {
  const config = getTsconfig(folder) ?? getTsconfig(folder, 'jsconfig.json');
  return config && createPathsMatcher(config);
}

/** TypeScript imports `./a.js` for `a.ts`, and bundlers need no ending at all. */
function fileAt(path: string): string | undefined {
  const stems = [path.replace(scriptEnding, ''), resolve(path, 'index')];
  return [path, ...stems.flatMap((stem) => endings.map((ending) => stem + ending))]
    .map((candidate) => resolve(candidate))
    .find((candidate) => unlessBroken(() => statSync(candidate, { throwIfNoEntry: false })?.isFile()));
}

/** The runner is the one to report a bad config or an import that leads nowhere. */
function unlessBroken<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
