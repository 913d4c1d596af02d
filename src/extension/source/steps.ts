import type { SyntaxNode } from '@lezer/common';
import { chainOf, childrenOf } from '../../project/syntax.js';
import type { Bindings } from './bindings.js';
import { declaresTest, evalOptionsAround, mayHoldAssertions } from './test-syntax.js';

/**
 * Finds what a test does on its way to a call: what it awaits and what it assigns, such as `await t.send(…)`
 * or `await page.click(…)`. A reply can depend on these, though the call's own arguments do not show it.
 */
export class Steps {
  private readonly byBlock = new Map<string, SyntaxNode[]>();

  constructor(
    private readonly bindings: Bindings,
    private readonly text: string,
  ) {}

  before(call: SyntaxNode): SyntaxNode[] {
    const steps = [evalOptionsAround(call, this.text, /^(agent|history|\.\.\.)$/)];
    for (let node = call; node.parent; node = node.parent) {
      const { parent, from } = node;
      if (/^(Script|Block)$/.test(parent.name))
        steps.push(this.within(parent).filter(({ to }) => to <= from));
      // What follows the call in a loop comes before it the next time round.
      else if (/^(For|While|Do)Statement$/.test(parent.name)) steps.push(this.within(parent));
    }
    return steps.flat();
  }

  private within(block: SyntaxNode): SyntaxNode[] {
    const key = `${block.name} ${block.from} ${block.to}`;
    const steps = this.byBlock.get(key) ?? childrenOf(block).flatMap((child) => this.find(child, false, []));
    this.byBlock.set(key, steps);
    return steps;
  }

  /** A function is entered only where it is known to run. `entered` has the starts of those that led here. */
  private find(node: SyntaxNode, runs: boolean, entered: number[]): SyntaxNode[] {
    const inside = (outer: SyntaxNode, runsInside: boolean): SyntaxNode[] =>
      childrenOf(outer).flatMap((child) => this.find(child, runsInside, [...entered, outer.from]));
    if (!runs && node.getChild('ParamList')) return [];
    if (node.name === 'CallExpression') {
      const chain = chainOf(node, this.text);
      if (/^before(Each|All)$/.test(chain.at(-1)?.name ?? '')) return inside(node, true);
      if (declaresTest(chain)) return [];
    }
    if (node.name !== 'AwaitExpression' && !this.bindings.changedBy(node)) return inside(node, runs);

    // A check changes nothing, so an edit to one rubric must not make the later verdicts stale.
    const [start] = chainOf(node.lastChild, this.text);
    if (start?.name === 'expect' || this.holdsAssertion(node)) return inside(node, true);
    const wrapper =
      start?.args && this.bindings.find(start.node)?.origins.find((one) => this.holdsAssertion(one));
    if (!wrapper) return [node];
    return [...(start.args ?? []), ...(entered.includes(wrapper.from) ? [] : inside(wrapper, true))];
  }

  private holdsAssertion({ from, to }: SyntaxNode): boolean {
    return mayHoldAssertions(this.text.slice(from, to));
  }
}
