import type { SyntaxNode } from '@lezer/common';
import { childrenOf, unwrap } from '../../project/syntax.js';
import {
  enclosing,
  isFunction,
  isSame,
  isWithin,
  nodesIn,
  readCall,
  type Script,
  textAt,
  variableAt,
} from '../source/script.js';

/** One promise of a judgement, a list of them, which needs `Promise.all`, or lists of lists, which need more. */
export type Pending = 'promise' | 'list' | 'lists';

export const inAList = (item: Pending): Pending => (item === 'promise' ? 'list' : 'lists');

/**
 * What a function does with something pending. It is `dropped` only where the source shows that, and `kept`
 * if it goes where it cannot be followed. Otherwise it becomes the function's own result.
 */
export type Fate = Pending | 'dropped' | 'kept';

/** Follows the value of an expression outwards. `followed` holds the variables on the way. */
export function fateOf(script: Script, node: SyntaxNode, pending: Pending, followed: number[] = []): Fate {
  const { parent } = node;
  if (!parent) return 'kept';
  const onward = (next: SyntaxNode, as: Pending = pending): Fate => fateOf(script, next, as, followed);
  const dropped = (): Fate => (signalsItsEnd(script, parent) ? 'kept' : 'dropped');
  const isLast = isSame(childrenOf(parent).at(-1), node);
  const inItsList = node.prevSibling?.name === 'Spread' ? pending : inAList(pending);
  if (isSame(unwrap(parent), unwrap(node))) return onward(parent);

  switch (parent.name) {
    case 'AwaitExpression':
      return pending === 'promise' ? 'promise' : onward(parent);
    case 'ReturnStatement':
    case 'ArrowFunction':
      return pending;
    case 'ExpressionStatement':
    case 'UnaryExpression':
    case 'IfStatement':
      return dropped();
    case 'SequenceExpression':
      return isLast ? onward(parent) : dropped();
    case 'BinaryExpression':
    case 'ConditionalExpression':
      return onward(parent);
    case 'ArrayExpression':
      return onward(parent, inItsList);
    case 'VariableDeclaration':
      return storedIn(script, assignedName(node), pending, followed);
    case 'AssignmentExpression': {
      const fate = isLast ? storedIn(script, parent.firstChild, pending, followed) : 'dropped';
      return isLast && fate === 'dropped' ? onward(parent) : fate;
    }
    case 'MemberExpression': {
      const member = textAt(script, parent.lastChild);
      const passesOn = pending === 'promise' ? /^(then|catch|finally)$/ : /^(filter|concat|slice)$/;
      if (passesOn.test(member) && parent.parent) return onward(parent.parent);
      if (member === 'flat' && parent.parent) return onward(parent.parent, 'list');
      return /^(length|push)$/.test(member) ? 'dropped' : 'kept';
    }
    case 'ArgList': {
      const call = parent.parent ?? parent;
      const { name, receiver } = readCall(script, call);
      if (textAt(script, receiver) === 'Promise')
        return onward(call, name === 'resolve' || pending === 'lists' ? pending : 'promise');
      if (name === 'expect') return onward(endOfChain(call));
      return name === 'push' ? storedIn(script, receiver, inItsList, followed) : 'kept';
    }
    default:
      return 'kept';
  }
}

/** The whole of `expect(a).not.toBe(b)`, from its first call. */
function endOfChain(link: SyntaxNode): SyntaxNode {
  const { parent } = link;
  return parent && /^(Member|Call)Expression$/.test(parent.name) ? endOfChain(parent) : link;
}

/** The `name` of `const name: Type = value`. */
function assignedName(value: SyntaxNode): SyntaxNode | null | undefined {
  const before = value.prevSibling?.prevSibling;
  return before?.name === 'TypeAnnotation' ? before.prevSibling : before;
}

/** A variable's value is dropped if every use of the variable drops it. */
function storedIn(
  script: Script,
  name: SyntaxNode | null | undefined,
  pending: Pending,
  followed: number[],
): Fate {
  const declared = name && /^Variable/.test(name.name) && variableAt(script, name)?.declared;
  const declaration = declared && declared.parent;
  // Whoever passed the variable in, or imports it, may wait for it.
  if (!declaration || declaration.name !== 'VariableDeclaration') return 'kept';
  if (declaration.parent?.name === 'ExportDeclaration') return 'kept';
  if (followed.includes(declared.from)) return 'dropped';
  const here = enclosing(name, isFunction) ?? script.top;
  const fates = (variableAt(script, declared)?.uses ?? []).map((use) => {
    const fate = fateOf(script, use, pending, [...followed, declared.from]);
    return fate === 'dropped' || isSame(enclosing(use, isFunction) ?? script.top, here) ? fate : 'kept';
  });
  return (['promise', 'kept', 'list', 'lists'] as const).find((fate) => fates.includes(fate)) ?? 'dropped';
}

/** Whether code tells of its end by a callback, such as `done` or `resolve`. None does so before its first `await`. */
export function signalsItsEnd(script: Script, code: SyntaxNode): boolean {
  const isCallback = (node: SyntaxNode): boolean => {
    const declared = node.name === 'VariableName' ? variableAt(script, node)?.declared : undefined;
    // Only in `new Promise(async (end) => …)` does the code itself declare the callback.
    if (declared && isWithin(declared, code) && code.name !== 'NewExpression') return false;
    return (
      declared?.parent?.name === 'ParamList' || /^(?!Promise\.)(\w+\.)?resolve$/.test(textAt(script, node))
    );
  };
  const [firstWait] = nodesIn(code, /^await$/);
  return nodesIn(code, /^CallExpression$/).some((call) => {
    if (firstWait && call.to <= firstWait.from) return false;
    const { callee, name, args } = readCall(script, call);
    if (name === 'then' || name === 'finally') return args.slice(0, 1).some(isCallback);
    return (
      /^((Expression|Return)Statement|ArrowFunction)$/.test(call.parent?.name ?? '') && isCallback(callee)
    );
  });
}
