import type { SyntaxNode } from '@lezer/common';
import { captureStack, userFrames } from '../matchers/call-sites.js';
import { scriptText } from '../matchers/source/script-file.js';
import {
  type Code,
  enclosing,
  isFunction,
  nodesIn,
  readCall,
  readScript,
  returnedBy,
  type Script,
  textAt,
  variableAt,
} from '../matchers/source/script.js';
import { functionsAt, members, valuesAt } from '../matchers/source/values.js';
import { lineAt } from '../project/json-text.js';
import { childrenOf, loadParser, type ParserFor, unwrap } from '../project/syntax.js';
import { invalidInput } from '../records/errors.js';

type OwnCheck<Given> = (given: Given) => unknown;

/**
 * `undefined` is what a check that only throws gives when all is well, and also what `find` gives when it
 * finds nothing. Only the source can tell them apart, and unless it shows the first, the check fails.
 * Call this inside the user's own call of `check`, whose line it notes.
 */
export function failingOnNothing<Given>(check: OwnCheck<Given>): OwnCheck<Given> {
  const stack = captureStack();
  return async (given) => {
    const returned = await check(given);
    if (returned !== undefined) return returned;
    const parserFor = await loadParser();
    const written = writtenAt(stack, parserFor);
    if (onlyThrow(written.length > 0 ? written : compiled(check, parserFor))) return undefined;
    throw invalidInput(
      'It returned undefined, as a search that finds nothing does. If it passes by not throwing, give it braces and no return value, or end it with "return true".',
    );
  };
}

const scripts = new Map<string, Script>();

/** The function as the user wrote it, which is the same whatever a runner or coverage has made of it since. */
function writtenAt(stack: string, parserFor: ParserFor): Code[] {
  const [site] = userFrames(stack);
  if (!site) return [];
  const { path } = site;
  const script = scripts.get(path) ?? readScript(path, scriptText(path), parserFor);
  scripts.set(path, script);
  const calls = nodesIn(script.top, /^CallExpression$/)
    .map((node) => readCall(script, node))
    .filter(({ name }) => name === 'check')
    .filter(
      ({ callee }) =>
        lineAt(script.text, callee.from) <= site.line && site.line <= lineAt(script.text, callee.to),
    );
  // Where two share a line, the one that ran is not known.
  const given = calls.length === 1 ? valuesAt(script, calls[0]?.args.at(-1)) : [];
  return given.flatMap((value) => (isFunction(value.node) ? value : members(value, 'assert')));
}

/** For a function that came from where the source cannot be followed, such as a table of checks. */
function compiled(check: OwnCheck<never>, parserFor: ParserFor): Code[] {
  const text = Function.prototype.toString.call(check);
  // A method's text is code only inside an object. A bound function's is never code.
  const script = [`(${text})`, `({${text}})`]
    .map((code) => readScript(`${code}.js`, code, parserFor))
    .find(({ top }) => nodesIn(top, /^⚠$/).length === 0);
  const node = script && nodesIn(script.top, /./).find(isFunction);
  return node ? [{ script, node }] : [];
}

/** Whether these functions have no way to say "pass" by what they return. */
function onlyThrow(functions: Code[], callers: Code[] = []): boolean {
  const isRecursive = ({ script, node }: Code): boolean =>
    callers.some((caller) => caller.script === script && caller.node.from === node.from);
  return (
    functions.length > 0 &&
    functions.every(
      (code) =>
        !isRecursive(code) &&
        returnedBy(code.node).every(
          (returned) =>
            neverPasses(code.script, returned) || isAssertion(code.script, returned, [...callers, code]),
        ),
    )
  );
}

function neverPasses(script: Script, returned: SyntaxNode): boolean {
  return returned.firstChild?.name === 'void' || /^(false|null|undefined)$/.test(textAt(script, returned));
}

function isAssertion(script: Script, expression: SyntaxNode, callers: Code[]): boolean {
  const node = unwrap(expression);
  const parts = childrenOf(node);
  const holds = (part: SyntaxNode | undefined): boolean =>
    part !== undefined && isAssertion(script, part, callers);
  if (node.name === 'AwaitExpression' || node.name === 'SequenceExpression') return holds(parts.at(-1));
  if (node.name === 'ConditionalExpression') return holds(parts[2]) && holds(parts[4]);
  if (node.name !== 'CallExpression') return false;

  const { callee, name, args } = readCall(script, node);
  // TypeScript and esbuild turn an async function into a generator inside these.
  if (name === '__awaiter' || name === '__async' || name === 'then')
    return onlyThrow(
      args.flatMap((arg) => functionsAt(script, arg)),
      callers,
    );
  const own = functionsAt(script, callee);
  if (own.length > 0) return onlyThrow(own, callers);
  // After `?.`, the assertion may never have been reached.
  const links = nodesIn(node, /^(VariableName|PropertyName|\?\.)$/, (part) => part.name === 'ArgList');
  if (links.some((link) => link.name === '?.')) return false;
  return name === 'forEach' || links.some((link) => namesAssertion(script, link));
}

/** `expect` or `assert` as a word of the name, as in `assertPolite`, or of the module that it is imported from. */
function namesAssertion(script: Script, link: SyntaxNode): boolean {
  const declared = link.name === 'VariableName' ? variableAt(script, link)?.declared : undefined;
  const origin = declared && enclosing(declared, ({ name }) => /^(Import|Variable)Declaration$/.test(name));
  if (/['"](node:)?assert(\/strict)?['"]/.test(textAt(script, origin))) return true;
  return textAt(script, link)
    .split(/[^A-Za-z]+|(?=[A-Z])/)
    .some((word) => /^(expect|assert)$/i.test(word));
}
