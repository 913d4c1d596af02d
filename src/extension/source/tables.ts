import type { SyntaxNode } from '@lezer/common';
import { chainOf, childrenOf } from '../../project/syntax.js';
import { isPlainObject, isUnknown } from './unknown.js';

/** What one row gives each name that is declared for it. */
export type Row = [name: SyntaxNode, value: unknown][];

/** A list whose every row runs the same code. */
export interface Table {
  list: SyntaxNode;
  /** Takes apart the value of `list`. A name that is left out stays unknown. */
  rowsOf(values: unknown[]): Row[];
}

/** The nearest `test.each(list)(…)`, `test.for(list)(…)`, `list.forEach(…)` or `for (… of list)` around a node. */
export function tableAround(node: SyntaxNode, text: string): Table | undefined {
  for (let scope = node.parent; scope; scope = scope.parent) {
    const table = loopTable(scope, text) ?? callbackTable(scope, text);
    if (table) return table;
  }
  return undefined;
}

function loopTable(loop: SyntaxNode, text: string): Table | undefined {
  const of = loop.getChild('ForOfSpec')?.getChild('of');
  const [pattern, list] = [of?.prevSibling, of?.nextSibling];
  if (!pattern || !list) return undefined;
  return { list, rowsOf: (values) => values.map((value) => destructure(pattern, value, text)) };
}

function callbackTable(callback: SyntaxNode, text: string): Table | undefined {
  const params = callback.getChild('ParamList');
  const callee = callback.parent?.name === 'ArgList' ? callback.parent.parent?.firstChild : undefined;
  const link = params && callee ? chainOf(callee, text).at(-1) : undefined;
  if (!params || !link) return undefined;
  const isTest = /^(each|for)$/.test(link.name);
  const list = isTest ? link.args?.[0] : /^(forEach|map)$/.test(link.name) && callee?.firstChild;
  if (!list) return undefined;
  return {
    list,
    rowsOf(values) {
      const isSpread = link.name === 'each' && values.every(Array.isArray);
      return values.map((value) => destructure(params, isSpread ? value : [value], text));
    },
  };
}

/** Defaults and rest elements are left out. */
function destructure(pattern: SyntaxNode, value: unknown, text: string): Row {
  if (pattern.name === 'VariableDefinition') return [[pattern, value]];
  if (pattern.name === 'ObjectPattern') {
    if (!isPlainObject(value) || Object.keys(value).some(isUnknown)) return [];
    return pattern.getChildren('PatternProperty').flatMap((property) => {
      const [key, ...rest] = childrenOf(property);
      const target = rest.length === 0 ? key : rest.length === 2 && key?.name === 'PropertyName' && rest[1];
      return key && target ? destructure(target, value[text.slice(key.from, key.to)], text) : [];
    });
  }
  // An unknown item may be a spread, which would move those after it.
  if (!/^(ArrayPattern|ParamList)$/.test(pattern.name) || !Array.isArray(value) || value.some(isUnknown))
    return [];
  return slotsOf(pattern)
    .slice(0, value.length)
    .flatMap(([target, ...rest], at) =>
      target && rest.length === 0 ? destructure(target, value[at], text) : [],
    );
}

/** What stands between the commas of a list of patterns, less its types. */
function slotsOf(list: SyntaxNode): SyntaxNode[][] {
  const slots: SyntaxNode[][] = [[]];
  for (let child = list.firstChild; child; child = child.nextSibling) {
    if (child.name === ',') slots.push([]);
    else if (!/^([()[\]]|TypeAnnotation|Optional|\w+Comment)$/.test(child.name)) slots.at(-1)?.push(child);
  }
  return slots;
}
