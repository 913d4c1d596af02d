import type { Parser, SyntaxNode, Tree } from '@lezer/common';

export type ParserFor = (path: string) => Parser;

/** Jest refuses a `require` between tests, even of a module that is loaded. */
let loading: Promise<typeof import('@lezer/javascript')> | undefined;

/** The parser is loaded on first need, so that activation does not wait for it. */
export async function loadParser(): Promise<ParserFor> {
  const { parser } = await (loading ??= import('@lezer/javascript'));
  return (path) =>
    parser.configure({ dialect: /\.[cm]?ts$/i.test(path) ? 'ts' : /\.tsx$/i.test(path) ? 'ts jsx' : 'jsx' });
}

/** Parses JavaScript or TypeScript, half-typed or not. */
export async function parseScript(text: string, path: string): Promise<Tree> {
  return (await loadParser())(path).parse(text);
}

/** Whether a node is a comment, or punctuation that a formatter may add or drop. */
export function isLayout(name: string): boolean {
  return name === ',' || name === ';' || name.endsWith('Comment');
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!isLayout(child.name)) children.push(child);
  }
  return children;
}

/** What stands between the brackets of a list, an object or a call's arguments. */
export function itemsOf(node: SyntaxNode | null): SyntaxNode[] {
  return node ? childrenOf(node).filter(({ name }) => !/^[()[\]{}]$/.test(name)) : [];
}

/** An expression without the brackets and type syntax around it. */
export function unwrap(node: SyntaxNode): SyntaxNode {
  const [first, second] = childrenOf(node);
  if (!first || !second) return node;
  if (node.name === 'ParenthesizedExpression') return unwrap(second);
  const isTypeSyntax =
    node.name === 'InstantiationExpression' ||
    (node.name === 'BinaryExpression' && (second.name === 'as' || second.name === 'satisfies')) ||
    (node.name === 'PostfixExpression' && second.name === 'LogicOp');
  return isTypeSyntax ? unwrap(first) : node;
}

/** A name in a chain such as `expect(x).not.toPassRubric()`, with the arguments that it is called with. */
export interface Link {
  name: string;
  node: SyntaxNode;
  args?: SyntaxNode[];
}

/** The names along a chain of members and calls, from its start. */
export function chainOf(expression: SyntaxNode | null, text: string): Link[] {
  const links: Link[] = [];
  let args: SyntaxNode[] | undefined;
  for (let node = expression && unwrap(expression); node; node = node.firstChild && unwrap(node.firstChild)) {
    if (node.name === 'CallExpression') {
      args = itemsOf(node.getChild('ArgList'));
      continue;
    }
    if (node.name !== 'VariableName' && node.name !== 'MemberExpression') break;
    const named = node.name === 'VariableName' ? node : node.getChild('PropertyName');
    links.unshift({ name: named ? text.slice(named.from, named.to) : '', node: named ?? node, args });
    args = undefined;
  }
  return links;
}

const escapes: Record<string, string> = {
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  0: '\0',
  '\n': '',
};

/** The text that a stretch of a string or template literal stands for. */
export function unescape(raw: string): string {
  return raw
    .replace(/\r\n?/g, '\n')
    .replace(/\\(u\{[\da-fA-F]+\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])/g, (whole, escape: string) => {
      if (escape.length === 1) return escapes[escape] ?? escape;
      const code = parseInt(escape.replace(/[ux{}]/g, ''), 16);
      return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
    });
}
