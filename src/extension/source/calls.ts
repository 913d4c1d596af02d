import type { SyntaxNode } from '@lezer/common';
import { builtInMethods } from '../../agent/built-in-checks.js';
import { matcherNames } from '../../matchers/matcher-input.js';
import { Evaluator, type OpenModule } from './evaluator.js';
import { chainOf, type Link, parseScript } from '../../project/syntax.js';

const checkNames: readonly string[] = [...builtInMethods, 'check'];
const mention = new RegExp(`${matcherNames.join('|')}|judge\\s*\\??\\.\\s*(${checkNames.join('|')})`);

/** What a call is given, as far as the source tells. */
export interface Given {
  /** The argument of `expect`. */
  subject: unknown;
  args: unknown[];
  /** On an agent check, the `judge` of the eval around it. */
  judge?: unknown;
}

/** A call in a source file: a judged assertion, or any other call, which may be a wrapper around one. */
export interface SourceCall {
  /** On an assertion, as results name it: `toPassRubric` or `judge.safety`. */
  name: string;
  isAssertion: boolean;
  negated: boolean;
  soft: boolean;
  from: number;
  to: number;
  nameFrom: number;
  nameTo: number;
  /** The titles of the groups and the test around it. */
  titles(): string[];
  /** With `open`, the constants of other files are read too. */
  given(open?: OpenModule): Given;
}

/** Whether a text is worth parsing for assertions. */
export function mayHoldAssertions(text: string): boolean {
  return mention.test(text);
}

/** Every call of a named function or method, outer ones first. */
export async function findCalls(text: string, path: string): Promise<SourceCall[]> {
  const tree = await parseScript(text, path);
  const nodes: SyntaxNode[] = [];
  tree.iterate({ enter: (node) => void (node.name === 'CallExpression' && nodes.push(node.node)) });
  const evaluators = new WeakMap<object, Evaluator>();
  const evaluate = (items: SyntaxNode[] = [], open?: OpenModule): unknown[] => {
    const evaluator = evaluators.get(open ?? tree) ?? new Evaluator(tree, text, open);
    evaluators.set(open ?? tree, evaluator);
    return evaluator.valuesOf(items);
  };
  const calls: SourceCall[] = [];
  for (const node of nodes) {
    const chain = chainOf(node, text);
    const called = chain.pop();
    if (!called) continue;
    const expectation = chain.findLast(({ args }) => args);
    const isMatcher = expectation !== undefined && (matcherNames as readonly string[]).includes(called.name);
    const isCheck = chain.at(-1)?.name === 'judge' && checkNames.includes(called.name);
    const read = (open?: OpenModule): Given => ({
      subject: isMatcher ? evaluate(expectation.args, open)[0] : undefined,
      args: evaluate(called.args, open),
      judge: isCheck ? evaluate(judgeAround(node, text), open)[0] : undefined,
    });
    let given: Given | undefined;
    calls.push({
      name: isCheck ? `judge.${called.name}` : called.name,
      isAssertion: isMatcher || isCheck,
      negated: isMatcher && chain.some(({ name }) => name === 'not'),
      soft: (isCheck ? chainOf(node.parent, text).at(-1) : expectation)?.name === 'soft',
      from: node.from,
      to: node.to,
      nameFrom: called.node.from,
      nameTo: called.node.to,
      titles: () => titlesAround(node, text),
      given: (open) => (open ? read(open) : (given ??= read())),
    });
  }
  return calls;
}

function titlesAround(call: SyntaxNode, text: string): string[] {
  const titles: string[] = [];
  for (let list = call.parent; list; list = list.parent) {
    const title = list.name === 'ArgList' ? list.firstChild?.nextSibling : undefined;
    if (title?.name.endsWith('String') && declaresTest(chainOf(list.parent, text))) {
      titles.unshift(text.slice(title.from + 1, title.to - 1));
    }
  }
  return titles;
}

/** The value of `judge` in the `runAgentEval({ … })` that holds a check. */
function judgeAround(check: SyntaxNode, text: string): SyntaxNode[] {
  for (let node = check.parent; node; node = node.parent) {
    if (node.name !== 'ObjectExpression') continue;
    if (chainOf(node.parent?.parent ?? null, text).at(-1)?.name !== 'runAgentEval') continue;
    return node
      .getChildren('Property')
      .filter(({ firstChild: key }) => key && text.slice(key.from, key.to) === 'judge')
      .flatMap(({ lastChild }) => lastChild ?? []);
  }
  return [];
}

function declaresTest(chain: Link[]): boolean {
  return /^(test|it|describe|suite)$/.test(chain[0]?.name ?? '') && chain.at(-1)?.name !== 'step';
}

/** Equal for two calls exactly when they ask the same, however they are laid out. */
export function fingerprintOf(call: SourceCall): string {
  return JSON.stringify([call.name, call.negated, call.given()]);
}
