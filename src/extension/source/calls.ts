import type { SyntaxNode } from '@lezer/common';
import { matcherNames } from '../../matchers/matcher-input.js';
import { chainOf, parseScript } from '../../project/syntax.js';
import { Bindings } from './bindings.js';
import { Evaluator, type OpenModule } from './evaluator.js';
import { Steps } from './steps.js';
import { type Row, tableAround } from './tables.js';
import { checkNames, evalOptionsAround, titlesAround } from './test-syntax.js';
import { holdsUnknown } from './unknown.js';

/** Each row is worked out anew on every edit, on the thread that all extensions share. */
const mostRows = 200;

type Evaluators = (open?: OpenModule) => Evaluator;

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
  /** A digest of what its test does before it. Nothing, if all that it judges is written out. */
  steps(): string | undefined;
  /** The call as each row of the table around it runs it. None, if there is no table that can be read. */
  rows(): SourceCall[];
}

/** Every call of a named function or method, outer ones first. */
export async function findCalls(text: string, path: string): Promise<SourceCall[]> {
  const tree = await parseScript(text, path);
  const nodes: SyntaxNode[] = [];
  tree.iterate({ enter: (node) => void (node.name === 'CallExpression' && nodes.push(node.node)) });
  const bindings = once(() => new Bindings(tree, text));
  const steps = once(() => new Steps(bindings(), text));
  const evaluatorsFor = (row: Row): Evaluators => {
    const evaluators = new WeakMap<object, Evaluator>();
    return (open) => {
      const evaluator = evaluators.get(open ?? tree) ?? new Evaluator(bindings(), text, { open, row });
      evaluators.set(open ?? tree, evaluator);
      return evaluator;
    };
  };
  const inAnyRow = evaluatorsFor([]);
  const rowsAround = (node: SyntaxNode): Row[] => {
    const table = tableAround(node, text);
    const values = table && inAnyRow().valueOf(table.list);
    return table && Array.isArray(values) && values.length <= mostRows ? table.rowsOf(values) : [];
  };

  const callOf = (node: SyntaxNode, evaluator: Evaluators): SourceCall | undefined => {
    const chain = chainOf(node, text);
    const called = chain.pop();
    if (!called) return undefined;
    const expectation = chain.findLast(({ args }) => args);
    const isMatcher = expectation !== undefined && (matcherNames as readonly string[]).includes(called.name);
    const isCheck = chain.at(-1)?.name === 'judge' && checkNames.includes(called.name);
    const read = (open?: OpenModule): Given => {
      const evaluate = (items: SyntaxNode[] = []): unknown[] => evaluator(open).valuesOf(items);
      return {
        subject: isMatcher ? evaluate(expectation.args)[0] : undefined,
        args: evaluate(called.args),
        judge: isCheck ? evaluate(evalOptionsAround(node, text, /^judge$/))[0] : undefined,
      };
    };
    const given = once(read);
    return {
      name: isCheck ? `judge.${called.name}` : called.name,
      isAssertion: isMatcher || isCheck,
      negated: isMatcher && chain.some(({ name }) => name === 'not'),
      soft: (isCheck ? chainOf(node.parent, text).at(-1) : expectation)?.name === 'soft',
      from: node.from,
      to: node.to,
      nameFrom: called.node.from,
      nameTo: called.node.to,
      titles: () => titlesAround(node, text),
      given: (open) => (open ? read(open) : given()),
      steps: once(() =>
        isMatcher && !holdsUnknown(given().subject) ? undefined : evaluator().digestOf(steps().before(node)),
      ),
      rows: once(() => rowsAround(node).flatMap((row) => callOf(node, evaluatorsFor(row)) ?? [])),
    };
  };
  return nodes.flatMap((node) => callOf(node, inAnyRow) ?? []);
}

function once<Value>(work: () => Value): () => Value {
  let done: { value: Value } | undefined;
  return () => (done ??= { value: work() }).value;
}

/** Equal for two calls exactly when they ask the same after the same steps, however they are laid out. */
export function fingerprintOf(call: SourceCall): string {
  return JSON.stringify([call.name, call.negated, call.given(), call.steps()]);
}
