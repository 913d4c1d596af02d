import type { SyntaxNode } from '@lezer/common';
import { lineAt } from '../../project/json-text.js';
import { chainOf, itemsOf, loadParser, unescape } from '../../project/syntax.js';
import { remembering } from '../source/remember.js';
import { judgeCalls } from '../../records/judge-calls.js';
import { textIfJudging } from '../source/script-file.js';
import {
  type Code,
  enclosing,
  isFunction,
  judgingScript,
  nodesIn,
  placeKey,
  readCall,
  type Script,
} from '../source/script.js';
import { functionsAt } from '../source/values.js';
import { anyCall, fateOfCall, isTestOrHook } from './pending-calls.js';

/** A call that starts work which leads to a judgement, and whose promise nothing waits for. */
export interface FloatingCall {
  name: string;
  path: string;
  line: number;
  /** The titles of the tests and suites around it, where they are written out. */
  titles: string[];
}

const declaresTest =
  /^[xf]?(test|it|describe|suite)(\.(describe|only|skip|skipIf|runIf|fixme|fails?|failing|concurrent|sequential|serial|parallel))*$/;

/** The floating calls of a test file, and of the functions that it calls in other files. */
export async function floatingCallsOf(path: string): Promise<FloatingCall[]> {
  const script = textIfJudging(path) !== undefined && judgingScript(path, await loadParser());
  if (!script) return [];
  return nodesIn(script.top, anyCall).flatMap((call) => {
    const floating = floatingBehind({ script, node: call }, script);
    if (!floating) return [];
    return {
      name: readCall(floating.script, floating.node).name || 'a function',
      path: floating.script.path,
      line: lineAt(floating.script.text, floating.node.from),
      titles: titlesAround(call.lastChild?.firstChild ?? call, script.text),
    };
  });
}

const rememberFloating = remembering<Code | undefined>(undefined);

/** The call itself if it floats, or else one that floats in what it calls outside the test file. */
function floatingBehind(call: Code, testFile: Script): Code | undefined {
  const { script, node } = call;
  if (fateOfCall(script, node) === 'dropped' && !isSeenAtRunTime(call)) return call;
  const { callee, args } = readCall(script, node);
  const floatingIn = (called: Code): Code | undefined =>
    nodesIn(called.node, anyCall)
      .map((inner) => floatingBehind({ script: called.script, node: inner }, testFile))
      .find(Boolean);
  return [callee, ...args]
    .flatMap((part) => functionsAt(script, part))
    .filter((called) => called.script !== testFile)
    .map((called) => rememberFloating(placeKey(called), () => floatingIn(called)))
    .find(Boolean);
}

/** A test's own code reaches such a matcher at once, and `mustBeAwaited` then knows exactly whose it is. */
function isSeenAtRunTime({ script, node }: Code): boolean {
  const { name } = readCall(script, node);
  if (!judgeCalls.includes(name) || name === 'judgeResponse') return false;
  // To the matcher, a `.catch` looks like an `await`.
  if (node.parent?.name === 'MemberExpression') return false;
  if (chainOf(node, script.text).some((link) => /^(resolves|rejects|poll)$/.test(link.name))) return false;
  const around = enclosing(node, isFunction);
  return !around || isTestOrHook(script, around.parent?.parent);
}

function titlesAround(inner: SyntaxNode, text: string): string[] {
  const titles: string[] = [];
  for (let node = inner.parent; node; node = node.parent) {
    if (node.name !== 'ArgList') continue;
    const links = chainOf(node.parent, text);
    const [title] = itemsOf(node);
    if (title?.name === 'String' && declaresTest.test(links.map(({ name }) => name).join('.')))
      titles.push(unescape(text.slice(title.from + 1, title.to - 1)));
  }
  return titles;
}
