import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { SyntaxNode } from '@lezer/common';
import { parse as parseStack } from 'stacktrace-parser';
import { importedFiles, importedPackages, scriptEnding } from './imported-file.js';
import type { RegisteredProvider } from './provider-registry.js';
import { childrenOf, itemsOf, parseScript, unwrap } from './syntax.js';

/** These choose a judge or are in its key by value, so editing them changes no provider. */
const policyKeys = ['judges', 'tierModels', 'judgeModelHints'];

/** The code behind a provider or a model that the user builds, whose closures cannot be looked into. */
export interface ProviderCode {
  /** Holds no path, comment or layout. */
  digest: string;
  /** The packages that it imports, each as `name@version`. */
  packages: string[];
  /** The names in it that could be environment variables. */
  variables: string[];
}

/** Reads the config file and the project's own files that it imports, without the policy in it. */
export function readConfigCode(configPath: string): Promise<ProviderCode> {
  return readCode([configPath], '', configPath);
}

/**
 * Reads the files that registered a provider outside the config file. The text of its functions would not do:
 * it shows no closure, and each test runner, and coverage, rewrites it in its own way.
 */
export function readRegisteringCode({ stack, provider }: RegisteredProvider): Promise<ProviderCode> {
  const callers: { path: string; line: number | null }[] = [];
  for (const { file, lineNumber: line } of parseStack(stack)) {
    const path = file?.startsWith('file://') ? fileURLToPath(file) : (file ?? '');
    if (isAbsolute(path) && !/[\\/]node_modules[\\/]/.test(path) && existsSync(path))
      callers.push({ path, line });
    // Beyond a loader or a runner lies whichever test happened to import the file first.
    else if (callers.length > 0) break;
  }
  // Two tests of one file can each register their own. With no file, a package or `node -e` did it.
  const which = callers.map(({ line }) => line).join() || String(Reflect.get(provider, 'complete'));
  return readCode(
    callers.map(({ path }) => path),
    which,
  );
}

async function readCode(entries: string[], which: string, configPath?: string): Promise<ProviderCode> {
  const paths = new Set(entries);
  const contents = [which];
  const packages = new Set<string>();
  for (const path of paths) {
    const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
    if (!scriptEnding.test(path)) {
      contents.push(text);
      continue;
    }
    const { topNode } = await parseScript(text, path);
    contents.push(tokensIn(topNode, text, path === configPath).join(' '));
    for (const imported of importedFiles(path, text)) paths.add(imported);
    for (const imported of importedPackages(path, text)) packages.add(imported);
  }
  // A name in capitals may be destructured from `process.env`, or handed to a helper that reads it.
  const variables = contents.join('\n').match(/(?<=\benv ?(?:\. ?|\[ ?['"]))\w+|\b[A-Z][A-Z\d_]+\b/g);
  return {
    digest: hash('sha256', JSON.stringify(contents)),
    packages: [...packages],
    variables: [...new Set(variables)],
  };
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
