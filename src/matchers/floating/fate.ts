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

/** One promise of a judgement, or a list of them, which `await` alone does not wait for. */
export type Pending = 'promise' | 'list';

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
      return onward(parent, 'list');
    case 'VariableDeclaration':
      return storedIn(script, assignedName(node), pending, followed);
    case 'AssignmentExpression': {
      const fate = isLast ? storedIn(script, parent.firstChild, pending, followed) : 'dropped';
      return isLast && fate === 'dropped' ? onward(parent) : fate;
    }
    case 'MemberExpression': {
      const member = textAt(script, parent.lastChild);
      const passesOn = pending === 'promise' ? /^(then|catch|finally)$/ : /^(flat|filter|concat|slice)$/;
      if (passesOn.test(member) && parent.parent) return onward(parent.parent);
      return /^(length|push)$/.test(member) ? 'dropped' : 'kept';
    }
    case 'ArgList': {
      const call = parent.parent ?? parent;
      const { name, receiver } = readCall(script, call);
      if (textAt(script, receiver) === 'Promise')
        return onward(call, name === 'resolve' ? pending : 'promise');
      return name === 'push' ? storedIn(script, receiver, 'list', followed) : 'kept';
    }
    default:
      return 'kept';
  }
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
  return (['promise', 'kept', 'list'] as const).find((fate) => fates.includes(fate)) ?? 'dropped';
}

/** Whether code tells of its end by a callback, such as a test's `done` or a promise's `resolve`. */
export function signalsItsEnd(script: Script, code: SyntaxNode): boolean {
  const isCallback = (node: SyntaxNode): boolean => {
    if (/^(?!Promise\.)(\w+\.)?resolve$/.test(textAt(script, node))) return true;
    const declared = node.name === 'VariableName' ? variableAt(script, node)?.declared : undefined;
    // In `new Promise(async (end) => …)`, the code itself declares the callback.
    return (
      declared?.parent?.name === 'ParamList' && (code.name === 'NewExpression' || !isWithin(declared, code))
    );
  };
  return nodesIn(code, /^CallExpression$/).some((call) => {
    const { callee, name, args } = readCall(script, call);
    if (name === 'then' || name === 'finally') return args.slice(0, 1).some(isCallback);
    return /^(ExpressionStatement|ArrowFunction)$/.test(call.parent?.name ?? '') && isCallback(callee);
  });
}
