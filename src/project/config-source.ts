import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { SyntaxNode } from '@lezer/common';
import { importedFiles, scriptEnding } from './imported-file.js';
import { variablesIn } from './variables-in.js';
import { childrenOf, itemsOf, parseScript, unwrap } from './syntax.js';

/** These choose a judge or are in its key by value, so editing them changes no provider. */
const policyKeys = ['judges', 'tierModels', 'judgeModelHints'];

/** The code behind whatever the config file builds. */
export interface ConfigSource {
  /** Holds no path, comment or layout. */
  digest: string;
  /** The environment variables that the code reads by name. */
  variables: string[];
}

/** Reads the config file and the project's own files that it imports, without the policy in it. */
export async function readConfigSource(configPath: string): Promise<ConfigSource> {
  const paths = new Set([configPath]);
  const contents: string[] = [];
  for (const path of paths) {
    const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
    if (!scriptEnding.test(path)) {
      contents.push(text);
      continue;
    }
    const { topNode } = await parseScript(text, path);
    contents.push(tokensIn(topNode, text, path === configPath).join(' '));
    for (const imported of importedFiles(path, text)) paths.add(imported);
  }
  return { digest: hash('sha256', JSON.stringify(contents)), variables: variablesIn(contents.join('\n')) };
}

function tokensIn(node: SyntaxNode, text: string, isConfig: boolean): string[] {
  // A string's children are only its escapes, and a template's only its holes.
  if (!node.firstChild || node.name === 'String' || node.name === 'TemplateString')
    return [text.slice(node.from, node.to)];
  const key = isConfig && isInExport(node) ? keyOf(node, text) : '';
  const kept = policyKeys.includes(key) ? codeIn(node, text) : childrenOf(node);
  return kept.flatMap((child) => tokensIn(child, text, isConfig));
}

/** Whether a node is a member of an outermost object, as opposed to one inside a provider. */
function isInExport(node: SyntaxNode): boolean {
  if (node.name !== 'Property') return false;
  for (let outer = node.parent; outer; outer = outer.parent) {
    if (/^(Property|Block|ArrowFunction|NewExpression)$/.test(outer.name)) return false;
  }
  return true;
}

function keyOf({ firstChild: key }: SyntaxNode, text: string): string {
  return key ? text.slice(key.from, key.to).replace(/^['"]|['"]$/g, '') : '';
}

/** The parts of a policy's value that are more than plain data, such as the call that builds a model. */
function codeIn(node: SyntaxNode, text: string): SyntaxNode[] {
  const value = unwrap(node);
  if (value.name === 'String' || value.name === 'Number') return [];
  if (value.name === 'ObjectExpression' || value.name === 'ArrayExpression')
    return itemsOf(value).flatMap((item) => codeIn(item, text));
  const [, colon, given] = childrenOf(value);
  const isPair = value.name === 'Property' && colon?.name === ':' && given !== undefined;
  // A model that is written out as an object is code, down to its strings.
  if (isPair && keyOf(value, text) === 'model' && unwrap(given).name !== 'String') return [given];
  return isPair ? codeIn(given, text) : [value];
}
