import { statSync } from 'node:fs';
import type { Tree } from '@lezer/common';
import { importedFile } from '../../project/imported-file.js';
import { tryParseJson } from '../../providers/try-parse-json.js';
import { pathKey } from '../workspace/path-key.js';
import type { Module, OpenModule } from './evaluator.js';
import { exportsOf } from './exports.js';
import { savedText } from './source.js';
import { loadParser, type ParserFor } from '../../project/syntax.js';

/** An import is parsed without a pause, so a longer script is known by its time alone. */
const longestScript = 60_000;
const unsaved = Number.MAX_SAFE_INTEGER;

/** The files that one test file has led to so far. */
export interface Imports {
  open: OpenModule;
  modules: Map<string, Module & { onScreen?: string }>;
}

/** Reads the user's own files that tests import, and only as far as an assertion leads into them. */
export class ImportedFiles {
  private readonly byImporter = new Map<string, Imports>();
  private readonly trees = new Map<string, { text: string; tree: Tree }>();
  private readonly reached = new Set<string>();

  constructor(private readonly openText: (key: string) => string | undefined) {}

  has(key: string): boolean {
    return this.reached.has(key);
  }

  /** The same object for as long as none of its files changes. */
  async of(importer: string): Promise<Imports> {
    const parserFor = await loadParser();
    const known = this.byImporter.get(importer);
    const isCurrent = [...(known?.modules ?? [])].every(
      ([path, { changedAt, onScreen }]) =>
        onScreen === this.openText(pathKey(path)) && changedAt === this.changedAt(path),
    );
    if (known && isCurrent) return known;
    const modules: Imports['modules'] = new Map();
    const openFrom = (file: string): OpenModule => {
      const paths = new Map<string, string | undefined>();
      return (specifier) => {
        if (!paths.has(specifier)) paths.set(specifier, importedFile(file, specifier));
        const path = paths.get(specifier);
        if (path && !modules.has(path)) modules.set(path, this.moduleAt(path, openFrom(path), parserFor));
        return path ? modules.get(path) : undefined;
      };
    };
    const imports = { open: openFrom(importer), modules };
    this.byImporter.set(importer, imports);
    return imports;
  }

  private moduleAt(path: string, open: OpenModule, parserFor: ParserFor): Module & { onScreen?: string } {
    this.reached.add(pathKey(path));
    const onScreen = this.openText(pathKey(path));
    const changedAt = this.changedAt(path);
    const load = (): Module['exported'] => {
      const text = onScreen ?? savedText(path);
      if (path.endsWith('.json')) return (name) => (name === 'default' ? tryParseJson(text) : undefined);
      if (text.length > longestScript) return () => undefined;
      const known = this.trees.get(path);
      const tree = known?.text === text ? known.tree : parserFor(path).parse(text);
      this.trees.set(path, { text, tree });
      return exportsOf(tree, text, open, changedAt);
    };
    let read: Module['exported'] | undefined;
    const values = new Map<string, unknown>();
    const exported = (name: string): unknown => {
      // Noted first, since files can import one another in a ring.
      if (!values.has(name)) values.set(name, undefined).set(name, (read ??= load())(name));
      return values.get(name);
    };
    return { changedAt, onScreen, exported };
  }

  private changedAt(path: string): number {
    const onScreen = this.openText(pathKey(path))?.replaceAll('\r', '');
    if (onScreen !== undefined && onScreen !== savedText(path).replaceAll('\r', '')) return unsaved;
    return Math.floor(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? unsaved);
  }
}
