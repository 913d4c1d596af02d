import type { SyntaxNode } from '@lezer/common';
import { chainOf, itemsOf } from '../../project/syntax.js';
import { remembering } from '../source/remember.js';
import { judgeCalls } from '../source/script-file.js';
import {
  type Call,
  type Code,
  isFunction,
  nodesIn,
  placeKey,
  readCall,
  type Script,
  textAt,
  variableAt,
} from '../source/script.js';
import { functionsAt } from '../source/values.js';
import { type Fate, fateOf, type Pending, signalsItsEnd } from './fate.js';

export const anyCall = /^(Call|New)Expression$/;

/** These take a callback first, and do nothing with the promise that it returns. */
const ignoresPromises =
  /^(forEach|filter|some|every|find(Last)?(Index)?|sort|toSorted|set(Timeout|Interval|Immediate)|nextTick|queueMicrotask|Promise)$/;
/** These settle as their callback does. */
const passesPromisesOn = /^(then|catch|finally|reduce(Right)?|step|waitFor|fromAsync)$/;

/** What becomes of the judgement that a call leads to, if it leads to one. */
export function fateOfCall(script: Script, node: SyntaxNode): Fate | undefined {
  const started = startedBy(script, node);
  if (started === 'dropped') return signalsItsEnd(script, node) ? 'kept' : 'dropped';
  return started && fateOf(script, node, started);
}

/** Whether a call declares a test or a hook. */
export function isTestOrHook(script: Script, call: SyntaxNode | null | undefined): boolean {
  const names = chainOf(call ?? null, script.text).map(({ name }) => name);
  return /^([xf]?(test|it)|(before|after)(Each|All))$/.test(names[0] ?? '') && names.at(-1) !== 'step';
}

function startedBy(script: Script, node: SyntaxNode): Pending | 'dropped' | undefined {
  const call = readCall(script, node);
  const { callee, name, receiver, args } = call;
  if (judgeCalls.includes(name)) return 'promise';
  // `expect(async () => …).toPass()` and `expect.poll(async () => …).toBe()` run what `expect` was given.
  const [first, second] = chainOf(node, script.text);
  if (first?.name === 'expect' && (name === 'toPass' || (second?.name === 'poll' && name !== 'poll')))
    return resultOfAny(script, first.args ?? second?.args ?? []) && 'promise';

  const isIndirect = receiver && (name === 'call' || name === 'apply');
  const called = functionsAt(script, isIndirect ? receiver : callee);
  if (called.length > 0) {
    // A function of the user's that is given a judging callback and is async, such as a retry, waits for it.
    const waits = called.some((own) => own.node.getChild('async')) && resultOfAny(script, args);
    return called.map(resultOf).find(Boolean) ?? (waits ? 'promise' : undefined);
  }
  const result = resultOfAny(script, args);
  if (!result) return undefined;
  if (isTestOrHook(script, node)) return result === 'list' ? 'dropped' : undefined;
  return throughBuiltIn(script, call, result);
}

/** What a function that is not the user's makes of the `result` of its callback. */
function throughBuiltIn(script: Script, call: Call, result: Pending): Pending | 'dropped' | undefined {
  const { name, receiver, args } = call;
  if (name === 'from' && textAt(script, receiver) === 'Array') return 'list';
  if (/^reduce/.test(name) && args[0] && functionsAt(script, args[0]).some(ignoresFirstParameter))
    return 'dropped';
  if (passesPromisesOn.test(name)) return result;
  const maps = name === 'map' || name === 'flatMap';
  if (!maps && !ignoresPromises.test(name)) return undefined;
  // A library's `map(items, callback)` and a stream's methods can wait, where an array's cannot.
  const isStream = chainOf(receiver ?? null, script.text)[0]?.name === 'Readable';
  if (isStream || !resultOfAny(script, args.slice(0, 1))) return 'promise';
  return maps ? 'list' : 'dropped';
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
    if (fates.includes('list')) return 'list';
    const mayAwaitWhatItKept = fates.includes('kept') && nodesIn(node, /^await$/, isFunction).length > 0;
    return fates.includes('promise') || mayAwaitWhatItKept ? 'promise' : undefined;
  });
}
