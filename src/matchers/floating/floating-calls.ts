import type { SyntaxNode } from '@lezer/common';
import { lineAt } from '../../project/json-text.js';
import { chainOf, childrenOf, itemsOf, type Link, unescape } from '../../project/syntax.js';
import { matcherNames } from '../matcher-input.js';
import { judgeCalls } from './script-file.js';
import { functionNamed, isFunction, nodesIn, type Script, scriptAt } from './script.js';

/** A statement that starts work which leads to a judgement, and drops its promise. */
export interface FloatingCall {
  name: string;
  line: number;
  /** The titles of the tests and suites around it, where they are written out. */
  titles: string[];
}

const declaresTest =
  /^[xf]?(test|it|describe|suite)(\.(describe|only|skip|skipIf|runIf|fixme|fails?|failing|concurrent|sequential|serial|parallel))*$/;

const isMatcher = ({ name }: Link): boolean => (matcherNames as readonly string[]).includes(name);

/** The floating calls of a file, but for those that reach the judge at once, which `mustBeAwaited` sees. */
export async function floatingCallsOf(path: string): Promise<FloatingCall[]> {
  const script = await scriptAt(path);
  if (!script) return [];
  const floating: FloatingCall[] = [];
  for (const statement of nodesIn(script.top, /^ExpressionStatement$/)) {
    const links = chainOf(statement.firstChild, script.text);
    const last = links.at(-1);
    if (!last || last.name === 'runAgentEval') continue;
    if (isMatcher(last) && !links.some(({ name }) => /^(resolves|rejects|poll)$/.test(name))) continue;
    if (!(await promisesVerdict(script, statement.firstChild, new Set()))) continue;
    const line = lineAt(script.text, statement.from);
    floating.push({ name: last.name, line, titles: titlesAround(statement, script.text) });
  }
  return floating;
}

/** Whether an expression is a call whose promise stands for a judgement. `seen` ends recursion. */
async function promisesVerdict(
  script: Script,
  expression: SyntaxNode | null,
  seen: Set<SyntaxNode>,
): Promise<boolean> {
  const links = chainOf(expression, script.text);
  const last = links.at(-1);
  if (!expression || !last?.args) return false;
  if (judgeCalls.includes(last.name)) return true;
  if (last.node.name === 'VariableName') return namesJudging(script, last.name, seen);
  if (/^(forEach|map|step)$/.test(last.name)) {
    return some(last.args, async (given) =>
      given.name === 'VariableName'
        ? namesJudging(script, script.text.slice(given.from, given.to), seen)
        : isFunction(given) && waitsForVerdict(script, given, seen),
    );
  }
  // With a `then` behind it, the test may be waiting by a callback.
  if (links[0]?.name !== 'Promise' || links.some(({ name }) => name === 'then')) return false;
  const calls = nodesIn(expression, /^CallExpression$/, isFunction);
  return some(calls, (call) => promisesVerdict(script, call, seen));
}

/** Whether a name stands for a function that waits for a judgement. */
async function namesJudging(script: Script, name: string, seen: Set<SyntaxNode>): Promise<boolean> {
  const called = await functionNamed(script, name);
  const identity = script.definitions.get(name);
  if (!called || !identity || seen.has(identity)) return false;
  return waitsForVerdict(called.script, called.node, seen.add(identity));
}

function waitsForVerdict(script: Script, callable: SyntaxNode, seen: Set<SyntaxNode>): Promise<boolean> {
  const waits = nodesIn(callable, /^(AwaitExpression|ReturnStatement)$/, isFunction);
  // An arrow function's last child is what it returns, unless that is a block.
  const awaited = [callable, ...waits].map((node) => childrenOf(node).at(-1) ?? null);
  return some(awaited, (expression) => promisesVerdict(script, expression, seen));
}

async function some<Item>(items: Item[], holds: (item: Item) => Promise<boolean>): Promise<boolean> {
  for (const item of items) if (await holds(item)) return true;
  return false;
}

function titlesAround(statement: SyntaxNode, text: string): string[] {
  const titles: string[] = [];
  for (let node = statement.parent; node; node = node.parent) {
    if (node.name !== 'ArgList') continue;
    const links = chainOf(node.parent, text);
    const [title] = itemsOf(node);
    if (title?.name === 'String' && declaresTest.test(links.map(({ name }) => name).join('.')))
      titles.push(unescape(text.slice(title.from + 1, title.to - 1)));
  }
  return titles;
}
