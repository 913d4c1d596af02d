import type { SyntaxNode } from '@lezer/common';
import { childrenOf, itemsOf, type ParserFor, unwrap } from '../../project/syntax.js';
import { textIfJudging } from './script-file.js';

/** A parsed test file or helper. */
export interface Script {
  path: string;
  text: string;
  top: SyntaxNode;
  /** Each variable, by its name and the place of its scope. */
  variables: Map<string, Variable>;
  parserFor: ParserFor;
}

/** Where a name is declared, and every other mention of it. */
interface Variable {
  declared: SyntaxNode;
  uses: SyntaxNode[];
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
  const script: Script = { path, text, top, variables: new Map(), parserFor };
  const names = nodesIn(top, /^(Variable(Name|Definition)|PropertyDefinition)$/);
  for (const declared of names.filter(({ name }) => name === 'VariableDefinition')) {
    const inner = declared.parent?.name === 'FunctionDeclaration' ? declared.parent : declared;
    const scope = enclosing(inner, declared.parent?.getChild('var') ? isFunction : isScope) ?? top;
    script.variables.set(variableKey(textAt(script, declared), scope), { declared, uses: [] });
  }
  for (const use of names) {
    // The key of `{ a }` is also a use of `a`.
    const isShorthand = use.name === 'PropertyDefinition' && use.to === use.parent?.to;
    if (use.name === 'VariableName' || isShorthand) variableAt(script, use)?.uses.push(use);
  }
  return script;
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

/** The variable that a name refers to at this place. */
export function variableAt(script: Script, mention: SyntaxNode): Variable | undefined {
  const name = textAt(script, mention);
  for (let outer = mention.parent; outer; outer = outer.parent) {
    const variable = script.variables.get(variableKey(name, outer));
    if (variable) return variable;
  }
  return undefined;
}

export function topLevelVariable(script: Script, name: string): Variable | undefined {
  return script.variables.get(variableKey(name, script.top));
}

function variableKey(name: string, scope: SyntaxNode): string {
  return `${name} ${scope.name} ${scope.from}`;
}

function isScope(node: SyntaxNode): boolean {
  return isFunction(node) || /^(Block|ForStatement|CatchClause)$/.test(node.name);
}

/** Stands for a node in a map. */
export function placeKey({ script, node }: Code): string {
  return `${script.path} ${node.from} ${node.to}`;
}
