import type { SyntaxNode, Tree } from '@lezer/common';
import { chainOf, childrenOf, itemsOf } from '../../project/syntax.js';

/** A variable of the file. */
export interface Binding {
  /** Its only value, when it is declared plainly and never changed. */
  value?: SyntaxNode;
  /** The export of another file that it stands for, when it is never changed. */
  imported?: { specifier: string; name: string };
  isChanged: boolean;
  /** Every piece of the file that decides what it holds. */
  origins: SyntaxNode[];
}

const changers = /^(Assignment|Postfix|Unary|Call)Expression$/;
const mutators = /^(push|pop|shift|unshift|splice|sort|reverse|fill)$/;
const iterators = /^(each|for|forEach|map|flatMap)$/;

/** Finds what a name stands for at a place in one file. */
export class Bindings {
  private readonly scopes = new Map<string, Map<string, Binding>>();
  private readonly changes = new Map<string, SyntaxNode[]>();

  constructor(
    tree: Tree,
    private readonly text: string,
  ) {
    tree.iterate({
      enter: (reference) => {
        const name = changers.test(reference.name) && this.changedBy(reference.node);
        if (!name) return;
        const changes = this.changes.get(name) ?? [];
        changes.push(reference.node);
        this.changes.set(name, changes);
      },
    });
  }

  find(use: SyntaxNode): Binding | undefined {
    const name = this.text.slice(use.from, use.to);
    for (let scope = use.parent; scope; scope = scope.parent) {
      const binding = /^(Script|Block|ForStatement|ArrowFunction|Function\w+|Method\w+|Property)$/.test(
        scope.name,
      )
        ? this.declaredIn(scope).get(name)
        : undefined;
      if (binding) return binding;
    }
    return undefined;
  }

  /** The variable that a node assigns to or alters. */
  changedBy(node: SyntaxNode): string | undefined {
    if (!changers.test(node.name)) return undefined;
    if (node.name === 'PostfixExpression' && node.lastChild?.name !== 'ArithOp') return undefined;
    if (node.name === 'UnaryExpression') {
      const isChange = /^(delete\b|\+\+|--)/.test(this.text.slice(node.from, node.from + 7));
      return isChange ? chainOf(node.lastChild, this.text)[0]?.name : undefined;
    }
    if (node.name !== 'CallExpression') return chainOf(node.firstChild, this.text)[0]?.name;
    const chain = chainOf(node, this.text);
    const last = chain.at(-1);
    if (last?.name === 'assign') return chainOf(last.args?.[0] ?? null, this.text)[0]?.name;
    return mutators.test(last?.name ?? '') ? chain[0]?.name : undefined;
  }

  private declaredIn(scope: SyntaxNode): Map<string, Binding> {
    const key = `${scope.name} ${scope.from} ${scope.to}`;
    const known = this.scopes.get(key);
    if (known) return known;
    const declared = new Map<string, Binding>();
    const declare = (
      pattern: SyntaxNode,
      origins: SyntaxNode[],
      held?: Pick<Binding, 'value' | 'imported'>,
    ): void => {
      for (const name of this.namesIn(pattern)) {
        const changes = (this.changes.get(name) ?? []).filter(
          ({ from }) => from >= scope.from && from < scope.to,
        );
        const isChanged = changes.length > 0;
        declared.set(name, { ...(!isChanged && held), isChanged, origins: [...origins, ...changes] });
      }
    };
    const visit = (node: SyntaxNode): void => {
      const parts = childrenOf(node);
      if (node.name === 'ExportDeclaration' || node.name === 'ForSpec') parts.forEach(visit);
      else if (node.name === 'ForOfSpec' || node.name === 'ForInSpec') declare(node, [node]);
      else if (node.name === 'ImportDeclaration') {
        const origins = node.getChildren('String');
        const specifier = origins[0] ? this.text.slice(origins[0].from + 1, origins[0].to - 1) : '';
        for (const [local, name] of this.importedBy(node))
          declare(local, origins, name === undefined ? {} : { imported: { specifier, name } });
      } else if (node.name === 'ParamList') declare(node, [...this.rowsGivenTo(scope), ...defaultsIn(parts)]);
      else if (/^(Function|Class|Enum)Declaration$/.test(node.name)) {
        declare(node.getChild('VariableDefinition') ?? node.getChild('TypeDefinition') ?? node, [node]);
      } else if (node.name === 'VariableDeclaration') {
        for (const { pattern, value } of declaratorsIn(parts)) {
          const origins =
            scope.name === 'ForStatement' ? [node.parent ?? node] : [pattern, ...(value ? [value] : [])];
          declare(pattern, origins, pattern.name === 'VariableDefinition' ? { value } : {});
        }
      }
    };
    childrenOf(scope).forEach(visit);
    this.scopes.set(key, declared);
    return declared;
  }

  /** Each local name of an import, with the export that it takes. A namespace takes none. */
  private importedBy(declaration: SyntaxNode): [SyntaxNode, string | undefined][] {
    const group = itemsOf(declaration.getChild('ImportGroup'));
    return [
      ...declaration
        .getChildren('VariableDefinition')
        .map((local): [SyntaxNode, string | undefined] => [
          local,
          local.prevSibling?.name === 'as' ? undefined : 'default',
        ]),
      ...group.flatMap((local, at): [SyntaxNode, string][] => {
        const { from, to } = (group[at - 1]?.name === 'as' && group[at - 2]) || local;
        return local.name === 'VariableDefinition' ? [[local, this.text.slice(from, to)]] : [];
      }),
    ];
  }

  /** A callback's parameters come from the table in `test.each(table)(…)` or `table.forEach(…)`. */
  private rowsGivenTo(callback: SyntaxNode): SyntaxNode[] {
    const callee = callback.parent?.name === 'ArgList' ? callback.parent.parent?.firstChild : undefined;
    return callee && chainOf(callee, this.text).some(({ name }) => iterators.test(name)) ? [callee] : [];
  }

  private namesIn(pattern: SyntaxNode): string[] {
    if (/^(Variable|Type)Definition$/.test(pattern.name)) return [this.text.slice(pattern.from, pattern.to)];
    if (/Expression|Function|Type/.test(pattern.name)) return [];
    return childrenOf(pattern).flatMap((child) => this.namesIn(child));
  }
}

function defaultsIn(parts: SyntaxNode[]): SyntaxNode[] {
  return parts.filter((_, index) => parts[index - 1]?.name === 'Equals');
}

function declaratorsIn(parts: SyntaxNode[]): { pattern: SyntaxNode; value?: SyntaxNode }[] {
  const declarators: { pattern: SyntaxNode; value?: SyntaxNode }[] = [];
  for (const [index, part] of parts.entries()) {
    const last = declarators.at(-1);
    if (last && parts[index - 1]?.name === 'Equals') last.value = part;
    else if (/^(VariableDefinition|ObjectPattern|ArrayPattern)$/.test(part.name))
      declarators.push({ pattern: part });
  }
  return declarators;
}
