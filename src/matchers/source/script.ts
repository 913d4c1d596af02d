import type { SyntaxNode } from '@lezer/common';
import { childrenOf, itemsOf, type ParserFor, unwrap } from '../../project/syntax.js';
import { textIfJudging } from './script-file.js';

/** A parsed test file or helper. */
export interface Script {
  path: string;
  text: string;
  top: SyntaxNode;
  /** Every place where each name is declared or used. */
  mentions: Map<string, SyntaxNode[]>;
  parserFor: ParserFor;
}

/** A node, and the script that it is in. */
export interface Code {
  script: Script;
  node: SyntaxNode;
}

const judgingScripts = new Map<string, Script | undefined>();

/** A file that has to do with judging, parsed once. */
export function judgingScript(path: string, parserFor: ParserFor): Script | undefined {
  if (!judgingScripts.has(path)) {
    const text = textIfJudging(path);
    judgingScripts.set(path, text === undefined ? undefined : readScript(path, text, parserFor));
  }
  return judgingScripts.get(path);
}

export function readScript(path: string, text: string, parserFor: ParserFor): Script {
  const top = parserFor(path).parse(text).topNode;
  const mentions: Script['mentions'] = new Map();
  for (const node of nodesIn(top, /^(Variable(Name|Definition)|PropertyDefinition)$/)) {
    // The key of `{ a }` is also a use of `a`.
    if (node.name === 'PropertyDefinition' && node.to !== node.parent?.to) continue;
    const name = text.slice(node.from, node.to);
    const known = mentions.get(name) ?? [];
    mentions.set(name, known);
    known.push(node);
  }
  return { path, text, top, mentions, parserFor };
}

export function textAt({ text }: Script, node: SyntaxNode | null | undefined): string {
  return node ? text.slice(node.from, node.to) : '';
}

export function isFunction(node: SyntaxNode): boolean {
  // A method of an object is a `Property`, told from the others by its parameters.
  if (node.name === 'Property') return node.getChild('ParamList') !== null;
  return /^(ArrowFunction|Function(Declaration|Expression)|MethodDeclaration)$/.test(node.name);
}

/** Nodes are made anew on each visit, so they are compared by place. */
export function isSame(one: SyntaxNode | null | undefined, other: SyntaxNode | null | undefined): boolean {
  return Boolean(one && one.from === other?.from && one.to === other.to && one.name === other.name);
}

export function isWithin(inner: SyntaxNode, outer: SyntaxNode): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

/** The nearest node around this one that fits. */
export function enclosing(node: SyntaxNode, fits: (outer: SyntaxNode) => boolean): SyntaxNode | undefined {
  const { parent } = node;
  return parent ? (fits(parent) ? parent : enclosing(parent, fits)) : undefined;
}

/** The nodes of some kinds inside a node. `skips` leaves out all that is in a node. */
export function nodesIn(
  outer: SyntaxNode,
  kinds: RegExp,
  skips: (node: SyntaxNode) => boolean = () => false,
): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (const child of childrenOf(outer)) {
    child.cursor().iterate((inner) => {
      if (kinds.test(inner.name)) found.push(inner.node);
      return !skips(inner.node);
    });
  }
  return found;
}

/** The parts of `receiver.name(args)`, `name(args)` or `new name(args)`. */
export interface Call {
  callee: SyntaxNode;
  name: string;
  receiver?: SyntaxNode;
  args: SyntaxNode[];
}

export function readCall(script: Script, call: SyntaxNode): Call {
  const callee = unwrap(childrenOf(call)[call.name === 'NewExpression' ? 1 : 0] ?? call);
  const args = itemsOf(call.getChild('ArgList')).map(unwrap);
  if (callee.name !== 'MemberExpression' || !callee.firstChild)
    return { callee, args, name: callee.name === 'VariableName' ? textAt(script, callee) : '' };
  return { callee, args, name: textAt(script, callee.lastChild), receiver: unwrap(callee.firstChild) };
}

/** The expressions that a function returns. */
export function returnedBy(callable: SyntaxNode): SyntaxNode[] {
  const body = callable.lastChild;
  if (body && body.name !== 'Block') return [body];
  return nodesIn(callable, /^ReturnStatement$/, isFunction).flatMap((node) => childrenOf(node)[1] ?? []);
}

/** The declaration that a name refers to at this place. */
export function declarationFor(script: Script, use: SyntaxNode): SyntaxNode | undefined {
  let nearest: { declared: SyntaxNode; scope: SyntaxNode } | undefined;
  for (const declared of script.mentions.get(textAt(script, use)) ?? []) {
    if (declared.name !== 'VariableDefinition') continue;
    const scope = scopeAround(declared) ?? script.top;
    if (isWithin(use, scope) && (!nearest || isWithin(scope, nearest.scope))) nearest = { declared, scope };
  }
  return nearest?.declared;
}

/** The function or block that a name is declared in, or nothing at the top of a file. */
export function scopeAround(declared: SyntaxNode): SyntaxNode | undefined {
  const inner = declared.parent?.name === 'FunctionDeclaration' ? declared.parent : declared;
  return enclosing(
    inner,
    (outer) => isFunction(outer) || /^(Block|ForStatement|CatchClause)$/.test(outer.name),
  );
}

/** Every other mention of a declared name. */
export function usesOf(script: Script, declared: SyntaxNode): SyntaxNode[] {
  const scope = scopeAround(declared) ?? script.top;
  return (script.mentions.get(textAt(script, declared)) ?? []).filter(
    (use) =>
      use.name !== 'VariableDefinition' &&
      isWithin(use, scope) &&
      isSame(declarationFor(script, use), declared),
  );
}
