import type { SyntaxNode } from '@lezer/common';
import { resolverFor } from '../../project/imported-file.js';
import { placesOf } from '../../project/re-exports.js';
import { chainOf, childrenOf, parseScript, unwrap } from '../../project/syntax.js';
import { scriptText, textIfJudging } from './script-file.js';

/** A parsed test file or helper. */
export interface Script {
  path: string;
  text: string;
  top: SyntaxNode;
  /** Where each name is declared. A name that is declared twice could mean either, and has no place. */
  definitions: Map<string, SyntaxNode | undefined>;
}

const scripts = new Map<string, Promise<Script | undefined>>();

/** A file that has to do with judging, parsed once. */
export function scriptAt(path: string): Promise<Script | undefined> {
  const script = scripts.get(path) ?? readScript(path);
  scripts.set(path, script);
  return script;
}

async function readScript(path: string): Promise<Script | undefined> {
  const text = textIfJudging(path);
  if (text === undefined) return undefined;
  const top = (await parseScript(text, path)).topNode;
  const definitions: Script['definitions'] = new Map();
  for (const node of nodesIn(top, /^VariableDefinition$/)) {
    const name = text.slice(node.from, node.to);
    definitions.set(name, definitions.has(name) ? undefined : node);
  }
  return { path, text, top, definitions };
}

export function isFunction({ name }: { name: string }): boolean {
  return /^(ArrowFunction|Function(Declaration|Expression)|MethodDeclaration)$/.test(name);
}

/** The nodes of some kinds inside a node. `skips` leaves out a node and all that is in it. */
export function nodesIn(
  outer: SyntaxNode,
  kinds: RegExp,
  skips: (node: { name: string }) => boolean = () => false,
): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (const child of childrenOf(outer)) {
    child.cursor().iterate((inner) => {
      if (kinds.test(inner.name)) found.push(inner.node);
      return !skips(inner);
    });
  }
  return found;
}

/** The function that a name stands for, in this file or in the one that it is imported from. */
export async function functionNamed(
  script: Script,
  name: string,
  hopsLeft: number = 3,
): Promise<{ script: Script; node: SyntaxNode } | undefined> {
  const definition = script.definitions.get(name);
  const parent = definition?.parent;
  if (!definition || !parent) return undefined;
  if (parent.name === 'FunctionDeclaration') return { script, node: parent };
  if (parent.name === 'VariableDeclaration') {
    const value = valueOf(definition);
    return value && isFunction(value) ? { script, node: value } : undefined;
  }
  const specifier = specifierOf(parent, script.text);
  const file = specifier && resolverFor(script.path)(script.text.slice(specifier.from + 1, specifier.to - 1));
  if (!file || hopsLeft === 0) return undefined;
  const { prevSibling } = definition;
  const { from, to } = (/^(as|:)$/.test(prevSibling?.name ?? '') && prevSibling?.prevSibling) || definition;
  for (const place of placesOf({ file, name: script.text.slice(from, to) }, scriptText)) {
    const helper = await scriptAt(place.file);
    const found = helper && (await functionNamed(helper, place.name, hopsLeft - 1));
    if (found) return found;
  }
  return undefined;
}

function valueOf(declared: SyntaxNode): SyntaxNode | undefined {
  const next = declared.nextSibling;
  const equals = next?.name === 'TypeAnnotation' ? next.nextSibling : next;
  return equals?.name === 'Equals' && equals.nextSibling ? unwrap(equals.nextSibling) : undefined;
}

/** The string in `import { a } from '…'` or `const { a } = require('…')`, from what holds `a`. */
function specifierOf({ name, parent }: SyntaxNode, text: string): SyntaxNode | undefined {
  if (name === 'ImportGroup') return parent?.getChild('String') ?? undefined;
  if (name !== 'PatternProperty' || !parent) return undefined;
  const [call] = chainOf(valueOf(parent) ?? null, text);
  return call?.name === 'require' ? call.args?.[0] : undefined;
}
