import type { SyntaxNode } from '@lezer/common';
import { builtInMethods } from '../../agent/built-in-checks.js';
import { matcherNames } from '../../matchers/matcher-input.js';
import { chainOf, type Link } from '../../project/syntax.js';

/** The methods of `t.judge`. */
export const checkNames: readonly string[] = [...builtInMethods, 'check'];
const mention = new RegExp(`${matcherNames.join('|')}|judge\\s*\\??\\.\\s*(${checkNames.join('|')})`);

/** Whether a text is worth parsing for assertions. */
export function mayHoldAssertions(text: string): boolean {
  return mention.test(text);
}

export function declaresTest(chain: Link[]): boolean {
  return /^(test|it|describe|suite)$/.test(chain[0]?.name ?? '') && chain.at(-1)?.name !== 'step';
}

/** The titles of the groups and the test around a call. */
export function titlesAround(call: SyntaxNode, text: string): string[] {
  const titles: string[] = [];
  for (let list = call.parent; list; list = list.parent) {
    const title = list.name === 'ArgList' ? list.firstChild?.nextSibling : undefined;
    if (title?.name.endsWith('String') && declaresTest(chainOf(list.parent, text))) {
      titles.unshift(text.slice(title.from + 1, title.to - 1));
    }
  }
  return titles;
}

/** The values of the options with these names, in the `runAgentEval({ … })` that holds a check. */
export function evalOptionsAround(check: SyntaxNode, text: string, names: RegExp): SyntaxNode[] {
  for (let node = check.parent; node; node = node.parent) {
    if (node.name !== 'ObjectExpression') continue;
    if (chainOf(node.parent?.parent ?? null, text).at(-1)?.name !== 'runAgentEval') continue;
    return node
      .getChildren('Property')
      .filter((property) => {
        const key = property.getChild('PropertyDefinition') ?? property.firstChild;
        return key && names.test(text.slice(key.from, key.to));
      })
      .flatMap(({ lastChild }) => lastChild ?? []);
  }
  return [];
}
