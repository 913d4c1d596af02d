import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, resolve, sep } from 'node:path';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';

const specifiers = /(?<=\b(?:from|require\(|import\()\s{0,9}['"])[^'"\n]+/g;
const endings = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];
/** These can be linked from a clone, and are still none of the user's code. */
const neverOwn = /^(node:|(judge-lens|vitest|@playwright\/test|@jest\/globals)(\/|$))/;

export const scriptEnding = /\.[cm]?[jt]sx?$/;

/** The user's own files that a script's text seems to import. */
export function importedFiles(importer: string, text: string): string[] {
  return [...new Set(text.match(specifiers))].flatMap((specifier) => importedFile(importer, specifier) ?? []);
}

/** The user's own file that an import names: by a relative path, a path alias or a package of the workspace. */
export function importedFile(importer: string, specifier: string): string | undefined {
  if (neverOwn.test(specifier)) return undefined;
  try {
    if (/^\.\.?(\/|$)/.test(specifier)) return fileAt(resolve(dirname(importer), specifier));
    const path =
      aliasedPaths(importer, specifier).map(fileAt).find(Boolean) ??
      createRequire(importer).resolve(specifier);
    return isAbsolute(path) && !path.split(sep).includes('node_modules') ? path : undefined;
  } catch {
    // The runner is the one to report an import that leads nowhere.
    return undefined;
  }
}

function aliasedPaths(importer: string, specifier: string): string[] {
  const config = getTsconfig(dirname(importer)) ?? getTsconfig(dirname(importer), 'jsconfig.json');
  return (config && createPathsMatcher(config)?.(specifier)) ?? [];
}

/** TypeScript imports `./a.js` for `a.ts`, and bundlers need no ending at all. */
function fileAt(path: string): string | undefined {
  const stems = [path.replace(scriptEnding, ''), resolve(path, 'index')];
  return [resolve(path), ...stems.flatMap((stem) => endings.map((ending) => resolve(stem + ending)))].find(
    (candidate) => statSync(candidate, { throwIfNoEntry: false })?.isFile(),
  );
}
