import type { SyntaxNode } from '@lezer/common';
import { importedFiles, resolverFor } from '../../project/imported-file.js';
import { placesOf } from '../../project/re-exports.js';
import { childrenOf, itemsOf, unwrap } from '../../project/syntax.js';
import { remembering } from './remember.js';
import { scriptText } from '../../project/call-search.js';
import {
  type Code,
  enclosing,
  isFunction,
  judgingScript,
  nodesIn,
  placeKey,
  readCall,
  returnedBy,
  type Script,
  textAt,
  topLevelVariable,
  variableAt,
} from './script.js';

const remember = remembering<Code[]>([]);

/**
 * The functions, classes, object literals and modules of the user's own that an expression can stand for.
 * A class stands for its instances too. What the source does not show gives none.
 */
export function valuesAt(script: Script, expression: SyntaxNode | null | undefined): Code[] {
  if (!expression) return [];
  const node = unwrap(expression);
  if (isFunction(node) || /^(Class(Declaration|Expression)|ObjectExpression)$/.test(node.name))
    return [{ script, node }];
  return remember(placeKey({ script, node }), () => lookUp(script, node));
}

export function functionsAt(script: Script, expression: SyntaxNode): Code[] {
  return valuesAt(script, expression).filter(({ node }) => isFunction(node));
}

function lookUp(script: Script, node: SyntaxNode): Code[] {
  switch (node.name) {
    case 'VariableName':
    case 'TypeName':
    case 'PropertyDefinition':
      return valuesAt(script, variableAt(script, node)?.declared);
    case 'VariableDefinition':
      return declaredValues(script, node);
    case 'AwaitExpression':
      return valuesAt(script, node.lastChild);
    // A fixture with options is `[fixture, options]`.
    case 'ArrayExpression':
      return node.parent?.name === 'Property' ? valuesAt(script, itemsOf(node)[0]) : [];
    case 'this':
    case 'super':
      return valuesAt(
        script,
        enclosing(node, ({ name }) => /^Class(Declaration|Expression)$/.test(name)) ??
          enclosing(node, ({ name }) => name === 'ObjectExpression'),
      );
    case 'MemberExpression':
      return valuesAt(script, node.firstChild).flatMap((owner) =>
        members(owner, textAt(script, node.lastChild)),
      );
    case 'NewExpression':
      return valuesAt(script, readCall(script, node).callee);
    case 'CallExpression': {
      const { callee, name, receiver, args } = readCall(script, node);
      if (name === 'bind') return valuesAt(script, receiver);
      if (name === 'require') return moduleNamed(script, args[0]);
      return functionsAt(script, callee).flatMap((called) =>
        returnedBy(called.node).flatMap((returned) => valuesAt(called.script, returned)),
      );
    }
    default:
      return [];
  }
}

function declaredValues(script: Script, declared: SyntaxNode): Code[] {
  const { parent, prevSibling } = declared;
  if (!parent) return [];
  const isRenamed = prevSibling?.name === 'as' || prevSibling?.name === ':';
  const key = textAt(script, isRenamed ? prevSibling.prevSibling : declared);
  if (/^(Function|Class)Declaration$/.test(parent.name)) return [{ script, node: parent }];
  const imported = enclosing(declared, ({ name }) => name === 'ImportDeclaration');
  if (imported) {
    const modules = moduleNamed(script, imported.getChild('String'));
    const name = parent.name === 'ImportGroup' ? key : 'default';
    return key === '*' ? modules : modules.flatMap((module) => members(module, name));
  }
  if (parent.name === 'PatternProperty' && parent.parent) {
    if (parent.parent.parent?.name === 'ParamList')
      return remember(`${script.path} fixture ${key}`, () => fixtureValues(script, key));
    return givenValues(script, parent.parent).flatMap((owner) => members(owner, key));
  }
  return [declared, ...(variableAt(script, declared)?.uses ?? [])].flatMap((mention) =>
    givenValues(script, mention),
  );
}

/** What follows a name in `name: Type = value`. The type counts where the value is not to be seen. */
function givenValues(script: Script, named: SyntaxNode): Code[] {
  const next = named.nextSibling;
  const type = next?.name === 'TypeAnnotation' ? next : undefined;
  const sign = type ? type.nextSibling : next;
  const isGiven = sign?.name === 'Equals' || sign?.name === ':';
  const values = isGiven ? valuesAt(script, sign.nextSibling) : [];
  return values.length > 0 ? values : valuesAt(script, type?.getChild('TypeName'));
}

/** What `owner.name` can be. */
export function members(owner: Code, name: string): Code[] {
  return remember(`${placeKey(owner)} .${name}`, () => findMembers(owner, name));
}

function findMembers({ script, node }: Code, name: string): Code[] {
  if (node.name === 'Script') return exportedValues(script, name);
  const body = node.getChild('ClassBody');
  const own = childrenOf(body ?? node).flatMap((member) => {
    const key = member.getChild('PropertyDefinition') ?? member.getChild('PrivatePropertyDefinition');
    if (!key || textAt(script, key) !== name) return [];
    if (isFunction(member)) return [{ script, node: member }];
    return key.to === member.to ? valuesAt(script, key) : givenValues(script, key);
  });
  if (own.length > 0 || !body) return own;
  const inherited = valuesAt(script, node.getChild('extends')?.nextSibling).flatMap((base) =>
    members(base, name),
  );
  return [...assignedValues(script, body, `this.${name}`), ...inherited];
}

function assignedValues(script: Script, within: SyntaxNode, target: string): Code[] {
  if (!script.text.includes(target)) return [];
  return nodesIn(within, /^AssignmentExpression$/)
    .filter(({ firstChild }) => textAt(script, firstChild) === target)
    .flatMap(({ lastChild }) => valuesAt(script, lastChild));
}

function moduleNamed(script: Script, specifier: SyntaxNode | null | undefined): Code[] {
  const written = textAt(script, specifier).slice(1, -1);
  return remember(`${script.path} import ${written}`, () => {
    const file = written && resolverFor(script.path)(written);
    const module = file && judgingScript(file, script.parserFor);
    return module ? [{ script: module, node: module.top }] : [];
  });
}

function exportedValues(module: Script, exported: string): Code[] {
  return placesOf({ file: module.path, name: exported }, scriptText).flatMap(({ file, name }) => {
    const script = judgingScript(file, module.parserFor);
    if (!script) return [];
    const { top } = script;
    const declared =
      name === 'default'
        ? top.getChildren('ExportDeclaration').map((node) => node.getChild('default')?.nextSibling)
        : [topLevelVariable(script, name)?.declared];
    const values = declared.flatMap((node) => valuesAt(script, node));
    if (values.length > 0) return values;
    return [
      ...assignedValues(script, top, 'module.exports').flatMap((all) => members(all, name)),
      ...[`exports.${name}`, `module.exports.${name}`].flatMap((target) =>
        assignedValues(script, top, target),
      ),
    ];
  });
}

/** What a fixture of `test.extend({ name })` hands to `use`, in this file or in one that it imports. */
function fixtureValues(test: Script, name: string): Code[] {
  return remember(`${test.path} fixtures`, () => fixtureLists(test))
    .flatMap((fixtures) => members(fixtures, name))
    .flatMap((fixture) => {
      const [, use] = itemsOf(fixture.node.getChild('ParamList')).filter(
        ({ name }) => name !== 'TypeAnnotation',
      );
      return use ? firstArguments(fixture, textAt(fixture.script, use)) : [];
    });
}

function fixtureLists(test: Script): Code[] {
  const scripts = new Set([test]);
  for (const { path, text, parserFor } of scripts) {
    // Only a file that has to do with tests can lead to a fixture.
    const files = importedFiles(path, text).filter((file) => /\btest\b/i.test(scriptText(file)));
    for (const file of files) scripts.add(judgingScript(file, parserFor) ?? test);
  }
  return [...scripts].flatMap((script) => firstArguments({ script, node: script.top }, 'extend'));
}

function firstArguments({ script, node }: Code, called: string): Code[] {
  return nodesIn(node, /^CallExpression$/)
    .map((call) => readCall(script, call))
    .flatMap(({ name, args }) => (name === called ? valuesAt(script, args[0]) : []));
}
