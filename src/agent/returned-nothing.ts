import type { SyntaxNode } from '@lezer/common';
import { settled } from '../engine/user-assertion.js';
import { captureStack, userFrames } from '../matchers/call-sites.js';
import { scriptText } from '../project/call-search.js';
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
  topLevelVariable,
  variableAt,
} from '../matchers/source/script.js';
import { functionsAt, members, valuesAt } from '../matchers/source/values.js';
import { resolverFor } from '../project/imported-file.js';
import { lineAt } from '../project/json-text.js';
import { placesOf } from '../project/re-exports.js';
import { childrenOf, itemsOf, loadParser, type ParserFor, unwrap } from '../project/syntax.js';
import { invalidInput } from '../records/errors.js';

type OwnCheck<Given> = (given: Given) => unknown;

/**
 * `undefined` is what a check that only throws gives when all is well, and also what `find` gives when it
 * finds nothing. So it is with a list of them, from `map`. Only the source can tell them apart, and
 * unless it shows the first, the check fails.
 * Call this inside the user's own call of `check`, whose line it notes.
 */
export function failingOnNothing<Given>(check: OwnCheck<Given>): OwnCheck<Given> {
  const stack = captureStack();
  return async (given) => {
    const returned = await settled(check(given));
    const isEmptyList = Array.isArray(returned) && returned.length === 0;
    if (!isEmptyList && ![returned].flat().includes(undefined)) return returned;
    const parserFor = await loadParser();
    const written = writtenAt(stack, parserFor);
    if (onlyThrow(written.length > 0 ? written : compiled(check, parserFor)))
      return isEmptyList ? undefined : returned;
    if (isEmptyList) return [];
    throw invalidInput(
      'It returned undefined, as a search that finds nothing does. If it passes by not throwing, give it braces and no return value, or end it with "return true".',
    );
  };
}

const scripts = new Map<string, Script>();

function scriptAt(path: string, parserFor: ParserFor): Script {
  const script = scripts.get(path) ?? readScript(path, scriptText(path), parserFor);
  scripts.set(path, script);
  return script;
}

/** The function as the user wrote it, which is the same whatever a runner or coverage has made of it since. */
function writtenAt(stack: string, parserFor: ParserFor): Code[] {
  const [site] = userFrames(stack);
  if (!site) return [];
  const script = scriptAt(site.path, parserFor);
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

/** Whether `undefined` from these functions means that nothing was thrown, and never that nothing was found. */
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
            isNoSearch(code.script, returned, [...callers, code]) ||
            (/^(BooleanLiteral|String)$/.test(returned.name) && endsByAsserting(code)),
        ),
    )
  );
}

/** After such an ending, an earlier `return true` was only a way out, and not the one way to pass. */
function endsByAsserting({ script, node }: Code): boolean {
  const last = itemsOf(node.lastChild).at(-1);
  if (!last || last.name === 'ReturnStatement' || nodesIn(last, /^ReturnStatement$/, isFunction).length > 0)
    return false;
  return nodesIn(last, /^(VariableName|ThrowStatement)$/).some(
    (part) => part.name === 'ThrowStatement' || namesAssertion(script, part),
  );
}

/** Whether an expression is a plain no, or an assertion, whose value says nothing. */
function isNoSearch(script: Script, expression: SyntaxNode, callers: Code[]): boolean {
  const node = unwrap(expression);
  const parts = childrenOf(node);
  const holds = (part: SyntaxNode | undefined): boolean =>
    part !== undefined && isNoSearch(script, part, callers);
  if (parts[0]?.name === 'void' || /^(false|null|undefined)$/.test(textAt(script, node))) return true;
  if (node.name === 'AwaitExpression' || node.name === 'SequenceExpression') return holds(parts.at(-1));
  if (node.name === 'ConditionalExpression') return holds(parts[2]) && holds(parts[4]);
  if (node.name === 'ArrayExpression') return itemsOf(node).length > 0 && itemsOf(node).every(holds);
  if (node.name !== 'CallExpression') return false;

  const { callee, name, args } = readCall(script, node);
  const functionsOf = (given: SyntaxNode[]): Code[] => given.flatMap((arg) => ownFunctions(script, arg));
  // TypeScript and esbuild turn an async function into a generator inside these.
  if (name === '__awaiter' || name === '__async') return onlyThrow(functionsOf(args), callers);
  if (textAt(script, callee) === 'Promise.all') return holds(args[0]);
  // After `?.`, the assertion may never have been reached.
  const links = nodesIn(node, /^(VariableName|PropertyName|\?\.)$/, (part) => part.name === 'ArgList');
  if (links.some((link) => link.name === '?.')) return false;
  if (/^(then|map|forEach)$/.test(name))
    return args.every((arg) => onlyThrow(functionsOf([arg]), callers)) && args.length > 0;
  const own = functionsOf([callee]);
  return own.length > 0 ? onlyThrow(own, callers) : links.some((link) => namesAssertion(script, link));
}

/** `functionsAt` follows imports only into files that judge, which a file of helpers seldom does. */
function ownFunctions(script: Script, expression: SyntaxNode): Code[] {
  const declared = expression.name === 'VariableName' ? variableAt(script, expression)?.declared : undefined;
  if (declared?.parent?.name !== 'ImportGroup') return functionsAt(script, expression);
  const specifier = textAt(script, declared.parent.parent?.getChild('String')).slice(1, -1);
  const file = resolverFor(script.path)(specifier);
  const exported = declared.prevSibling?.name === 'as' ? declared.prevSibling.prevSibling : declared;
  const places = file ? placesOf({ file, name: textAt(script, exported) }, scriptText) : [];
  return places.flatMap((place) => {
    const helpers = scriptAt(place.file, script.parserFor);
    const helper = topLevelVariable(helpers, place.name);
    return helper ? functionsAt(helpers, helper.declared) : [];
  });
}

/** `expect` or `assert` itself, a call with such a word in its name, or an import from Node's `assert`. */
function namesAssertion(script: Script, link: SyntaxNode): boolean {
  const declared = link.name === 'VariableName' ? variableAt(script, link)?.declared : undefined;
  const origin = declared && enclosing(declared, ({ name }) => /^(Import|Variable)Declaration$/.test(name));
  if (/['"](node:)?assert(\/strict)?['"]/.test(textAt(script, origin))) return true;
  const name = textAt(script, link);
  // In `row.expect.find(…)` the word names data.
  const isCalled = !/^(\.|\[)$/.test(
    (link.name === 'VariableName' ? link : link.parent)?.nextSibling?.name ?? '',
  );
  if (!isCalled) return name === 'assert' || (name === 'expect' && link.name === 'VariableName');
  return name.split(/[^A-Za-z]+|(?=[A-Z])/).some((word) => /^(expect|assert)$/i.test(word));
}
