import { resolverFor } from './imported-file.js';

/** A name that a file exports. */
export interface Export {
  file: string;
  name: string;
}

const reExport = /\bexport\s*(?:\*|\{([^{}]*)\})\s*from\s*['"]([^'"\n]+)/g;
const commentedOut = /^[ \t]*(?:\/\/.*|\/\*[^]*?\*\/)/gm;

const reExportsIn = (text: string): RegExpExecArray[] => [
  ...text.replace(commentedOut, '').matchAll(reExport),
];

/**
 * An export, then each place behind it that may declare it, through any index files.
 * It goes by text alone, so that a large index costs no parsing.
 */
export function placesOf(
  exported: Export,
  textOf: (file: string) => string,
  seen: Set<string> = new Set(),
): Export[] {
  const { file, name } = exported;
  const isFirst = seen.size === 0;
  if (seen.has(`${name} ${file}`)) return [];
  seen.add(`${name} ${file}`);
  const text = textOf(file);
  const fileNamed = resolverFor(file);
  const behind = reExportsIn(text).flatMap(([, list, specifier = '']) => {
    const inner = list === undefined ? name : nameBehind(list, name);
    const next = inner && fileNamed(specifier);
    return inner && next ? placesOf({ file: next, name: inner }, textOf, seen) : [];
  });
  const mayDeclare = isFirst || file.endsWith('.json') || text.includes(name);
  return mayDeclare || behind.length > 0 ? [exported, ...behind] : [];
}

/** What `name` is called in the other file, in a list such as `a, b as c`. */
function nameBehind(list: string, name: string): string | undefined {
  const items = list.replace(/\/\/.*|\/\*[^]*?\*\//g, '').split(',');
  return items.map((item) => item.trim().split(/\s+as\s+/)).find((names) => names.at(-1) === name)?.[0];
}
