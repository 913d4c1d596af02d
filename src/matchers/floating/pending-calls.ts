import type { SyntaxNode } from '@lezer/common';
import { chainOf, itemsOf } from '../../project/syntax.js';
import { remembering } from '../source/remember.js';
import { judgeCalls } from '../../records/judge-calls.js';
import {
  type Call,
  type Code,
  enclosing,
  isFunction,
  nodesIn,
  placeKey,
  readCall,
  type Script,
  textAt,
  variableAt,
} from '../source/script.js';
import { functionsAt } from '../source/values.js';
import { type Fate, fateOf, inAList, type Pending, signalsItsEnd } from './fate.js';

export const anyCall = /^(Call|New)Expression$/;

/** These take a callback first, and do nothing with the promise that it returns. */
const ignoresPromises =
  /^(forEach|filter|some|every|find(Last)?(Index)?|sort|toSorted|set(Timeout|Interval|Immediate)|nextTick|queueMicrotask|Promise)$/;
/** These settle as their callback does. */
const passesPromisesOn = /^(then|catch|finally|reduce(Right)?|step|waitFor|fromAsync)$/;

/** What becomes of the judgement that a call leads to, if it leads to one. */
export function fateOfCall(script: Script, node: SyntaxNode): Fate | undefined {
  const started = startedBy(script, node);
  const fate = started === 'dropped' ? started : started && fateOf(script, node, started);
  if (fate !== 'dropped') return fate;
  const { callee, args } = readCall(script, node);
  const named = [callee, ...args].flatMap((part) => functionsAt(script, part));
  return [{ script, node }, ...named].some((code) => signalsItsEnd(code.script, code.node)) ? 'kept' : fate;
}

/** Whether a call declares a test or a hook. */
export function isTestOrHook(script: Script, call: SyntaxNode | null | undefined): boolean {
  const names = chainOf(call ?? null, script.text).map(({ name }) => name);
  return (
    /^([xf]?(test|it)|(before|after|around)(Each|All)|onTest(Finished|Failed))$/.test(names[0] ?? '') &&
    !names.some((name) => /^(step|describe|suite)$/.test(name))
  );
}

function startedBy(script: Script, node: SyntaxNode): Pending | 'dropped' | undefined {
  const call = readCall(script, node);
  const { callee, name, receiver, args } = call;
  if (judgeCalls.includes(name)) return 'promise';
  // `expect(async () => …).toPass()` and `expect.poll(async () => …).toBe()` run what `expect` was given.
  const [first, second] = chainOf(node, script.text);
  if (first?.name === 'expect' && (name === 'toPass' || (second?.name === 'poll' && name !== 'poll')))
    return resultOfAny(script, first.args ?? second?.args ?? []) && 'promise';
  if (first?.name === 'expect' && /^toThrow/.test(name) && resultOfAny(script, first.args ?? []))
    return /^(resolves|rejects)$/.test(second?.name ?? '') ? 'promise' : 'dropped';

  const isIndirect = receiver && (name === 'call' || name === 'apply');
  const called = functionsAt(script, isIndirect ? receiver : callee);
  const own = called.map(resultOf).find(Boolean);
  const result = resultOfAny(script, args);
  if (own || !result) return own;
  const isAwaited = node.parent?.name === 'AwaitExpression';
  // A function that is given a judging callback and is async, such as a retry, waits for it.
  if (called.length > 0)
    return isAwaited || called.some((one) => one.node.getChild('async')) ? 'promise' : undefined;
  if (isTestOrHook(script, node)) return result === 'promise' ? undefined : 'dropped';
  const isPromise = isAwaited || isWrapperInATest(script, call);
  return throughBuiltIn(script, call, result) ?? (isPromise ? 'promise' : undefined);
}

/**
 * Whether a call is like `retry(…)` or `limit(…)`. Outside a test it could declare one, and a method or a
 * fixture could keep its callback for later, as a queue does.
 */
function isWrapperInATest(script: Script, { callee, name }: Call): boolean {
  const declared =
    callee.name === 'VariableName' && name !== 'expect' && variableAt(script, callee)?.declared;
  if (!declared || /^(ParamList|PatternProperty)$/.test(declared.parent?.name ?? '')) return false;
  const isTestBody = (outer: SyntaxNode): boolean =>
    isFunction(outer) && isTestOrHook(script, outer.parent?.parent);
  return enclosing(callee, isTestBody) !== undefined;
}

/** What a function that is not the user's makes of the `result` of its callback. */
function throughBuiltIn(script: Script, call: Call, result: Pending): Pending | 'dropped' | undefined {
  const { name, receiver, args } = call;
  if (name === 'from' && textAt(script, receiver) === 'Array') return inAList(result);
  if (/^reduce/.test(name) && args[0] && functionsAt(script, args[0]).some(ignoresFirstParameter))
    return 'dropped';
  if (passesPromisesOn.test(name)) return result;
  const maps = name === 'map' || name === 'flatMap';
  if (!maps && !ignoresPromises.test(name)) return undefined;
  // A library's `map(items, callback)` and a stream's methods can wait, where an array's cannot.
  const isStream = chainOf(receiver ?? null, script.text)[0]?.name === 'Readable';
  if (isStream || !resultOfAny(script, args.slice(0, 1))) return 'promise';
  if (!maps) return 'dropped';
  return name === 'map' ? inAList(result) : 'list';
}

/** A reducer that never looks at what came before leaves all but its last promise behind. */
function ignoresFirstParameter({ script, node }: Code): boolean {
  const [first] = itemsOf(node.getChild('ParamList'));
  return !first || (variableAt(script, first)?.uses ?? []).length === 0;
}

function resultOfAny(script: Script, callbacks: SyntaxNode[]): Pending | undefined {
  return callbacks.flatMap((callback) => functionsAt(script, callback).map(resultOf)).find(Boolean);
}

const rememberResult = remembering<Pending | undefined>(undefined);

/** What calling a function gives, if that stands for a judgement. */
function resultOf(callable: Code): Pending | undefined {
  const { script, node } = callable;
  return rememberResult(placeKey(callable), () => {
    const fates = nodesIn(node, anyCall, isFunction).map((call) => fateOfCall(script, call));
    const list = fates.find((fate) => fate === 'list' || fate === 'lists');
    if (list) return list;
    const mayAwaitWhatItKept = fates.includes('kept') && nodesIn(node, /^await$/, isFunction).length > 0;
    return fates.includes('promise') || mayAwaitWhatItKept ? 'promise' : undefined;
  });
}
