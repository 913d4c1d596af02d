import type { Tree } from '@lezer/common';
import { Bindings } from './bindings.js';
import { Evaluator, type OpenModule } from './evaluator.js';
import { childrenOf, itemsOf } from '../../project/syntax.js';

/** Reads what a script declares and exports under a name. It gives `undefined` where it finds nothing. */
export function exportsOf(
  tree: Tree,
  text: string,
  open: OpenModule,
  changedAt: number,
): (name: string) => unknown {
  const evaluator = new Evaluator(new Bindings(tree, text), text, { open, changedAt });
  const textOf = ({ from, to }: { from: number; to: number }): string => text.slice(from, to);
  return (name) => {
    for (const node of tree.topNode.getChildren('ExportDeclaration')) {
      if (node.getChild('from')) continue;
      const [, kind, next] = childrenOf(node);
      if (kind?.name === 'default' && name === 'default' && next) return evaluator.valueOf(next);
      const names = kind?.name === 'ExportGroup' ? itemsOf(kind) : kind?.getChildren('VariableDefinition');
      const at = names?.findIndex((one, index) => textOf(one) === name && names[index + 1]?.name !== 'as');
      const local = at === undefined ? undefined : names?.[names[at - 1]?.name === 'as' ? at - 2 : at];
      if (local) return evaluator.valueOf(local);
    }
    return undefined;
  };
}
