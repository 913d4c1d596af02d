import type { Tree } from '@lezer/common';
import { Evaluator, type OpenModule } from './evaluator.js';
import { childrenOf, itemsOf } from '../../project/syntax.js';

/** Reads what a script exports under a name, through re-exports too. It gives `undefined` where it finds nothing. */
export function exportsOf(
  tree: Tree,
  text: string,
  open: OpenModule,
  changedAt: number,
): (name: string) => unknown {
  const evaluator = new Evaluator(tree, text, open, changedAt);
  const textOf = ({ from, to }: { from: number; to: number }): string => text.slice(from, to);
  return (name) => {
    const starred: string[] = [];
    for (const node of tree.topNode.getChildren('ExportDeclaration')) {
      const [, kind, next] = childrenOf(node);
      const quoted = node.getChild('from')?.nextSibling;
      const specifier = quoted && textOf(quoted).slice(1, -1);
      if (kind?.name === 'default' && name === 'default' && next) return evaluator.valueOf(next);
      if (kind?.name === 'Star' && next?.name === 'from' && specifier) starred.push(specifier);
      const names = kind?.name === 'ExportGroup' ? itemsOf(kind) : kind?.getChildren('VariableDefinition');
      const at = names?.findIndex((one, index) => textOf(one) === name && names[index + 1]?.name !== 'as');
      const local = at === undefined ? undefined : names?.[names[at - 1]?.name === 'as' ? at - 2 : at];
      if (local) return specifier ? open(specifier)?.exported(textOf(local)) : evaluator.valueOf(local);
    }
    for (const specifier of starred) {
      const value = open(specifier)?.exported(name);
      if (value !== undefined) return value;
    }
    return undefined;
  };
}
