import { statSync } from 'node:fs';
import type { Tree } from '@lezer/common';
import { resolverFor } from '../../project/imported-file.js';
import { placesOf } from '../../project/re-exports.js';
import { tryParseJson } from '../../providers/try-parse-json.js';
import { pathKey } from '../workspace/path-key.js';
import type { Module, OpenModule } from './evaluator.js';
import { exportsOf } from './exports.js';
import { savedText } from './source.js';
import { loadParser, type ParserFor } from '../../project/syntax.js';

/** An import is parsed without a pause, so a longer script is known by its time alone. */
const longestScript = 60_000;
const unsaved = Number.MAX_SAFE_INTEGER;

interface ImportedFile {
  changedAt: number;
  onScreen?: string;
  declared(name: string): unknown;
}

/** The files that one test file has led to so far. */
export interface Imports {
  open: OpenModule;
  modules: Map<string, ImportedFile>;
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
    const fileAt = (path: string): ImportedFile => {
      const file = modules.get(path) ?? this.read(path, openFrom(path), parserFor);
      modules.set(path, file);
      return file;
    };
    const openFrom = (importer: string): OpenModule => {
      const fileNamed = resolverFor(importer);
      return remembered((specifier) => {
        const path = fileNamed(specifier);
        return path === undefined ? undefined : this.moduleAt(path, fileAt);
      });
    };
    const imports = { open: openFrom(importer), modules };
    this.byImporter.set(importer, imports);
    return imports;
  }

  /** A file as its importers see it, with what it re-exports. */
  private moduleAt(file: string, fileAt: (path: string) => ImportedFile): Module {
    const places = remembered((name) =>
      placesOf({ file, name }, (path) => this.openText(pathKey(path)) ?? savedText(path)),
    );
    return {
      changedAt: (name) =>
        Math.max(...(name === undefined ? [{ file }] : places(name)).map((at) => fileAt(at.file).changedAt)),
      exported: (name) =>
        places(name).reduce<unknown>((found, at) => found ?? fileAt(at.file).declared(at.name), undefined),
    };
  }

  private read(path: string, open: OpenModule, parserFor: ParserFor): ImportedFile {
    this.reached.add(pathKey(path));
    const onScreen = this.openText(pathKey(path));
    const changedAt = this.changedAt(path);
    const load = (): ImportedFile['declared'] => {
      const text = onScreen ?? savedText(path);
      if (path.endsWith('.json')) return (name) => (name === 'default' ? tryParseJson(text) : undefined);
      if (text.length > longestScript) return () => undefined;
      const known = this.trees.get(path);
      const tree = known?.text === text ? known.tree : parserFor(path).parse(text);
      this.trees.set(path, { text, tree });
      return exportsOf(tree, text, open, changedAt);
    };
    let declared: ImportedFile['declared'] | undefined;
    return { changedAt, onScreen, declared: remembered((name) => (declared ??= load())(name)) };
  }

  private changedAt(path: string): number {
    const onScreen = this.openText(pathKey(path))?.replaceAll('\r', '');
    if (onScreen !== undefined && onScreen !== savedText(path).replaceAll('\r', '')) return unsaved;
    return Math.floor(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? unsaved);
  }
}

/** Works out each key's value once. Files can import one another in a ring, which then gives `undefined`. */
function remembered<Value>(valueOf: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value | undefined>();
  return (key) => {
    if (!values.has(key)) values.set(key, undefined).set(key, valueOf(key));
    return values.get(key) as Value;
  };
}
