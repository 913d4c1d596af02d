import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import { providerVariables } from '../../providers/catalog.js';
import { storedKeyName } from '../../providers/keys.js';
import { JudgeError } from '../../records/errors.js';
import { plainText } from '../../records/plain-text.js';
import type { Services } from '../services.js';
import type { Entry } from '../verdicts/entry.js';
import { titleOf } from '../verdicts/wording.js';
import { pathKey } from '../workspace/path-key.js';
import type { Change } from './changes.js';
import { freshCacheMode } from './judge-plans.js';
import { runNode } from './run-node.js';
import { testArguments } from './test-command.js';

/** Runs a result's test with its cached verdicts bypassed, and gives what that changed. */
export async function runTestAgain(services: Services, { root, result }: Entry): Promise<Change[]> {
  const project = await services.openProject(root);
  const files = new Set([result, ...result.sites].map(({ file }) => pathKey(resolve(root, file))));
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && files.has(pathKey(document.fileName))) await document.save();
  }
  // Under their stored names, which the app under test does not take for keys of its own.
  const keys = providerVariables
    .flatMap(({ provider }) => storedKeyName(project.settings, provider) ?? [])
    .map((name) => [name, project.settings(name)?.value] as const);
  const env = { ...Object.fromEntries(keys), JUDGE_CACHE: freshCacheMode(project) };
  const args = testArguments(root, result);
  const earlier = new Map(services.results.project(root)?.results.map((other) => [other.id, other]));

  const onLine = (line: string): void => services.log.info(plainText(stripVTControlCharacters(line)));
  await services.actions.withProgress(`Running ${titleOf(result)}`, (signal) =>
    runNode(args, { cwd: root, env, signal, onLine }),
  );

  await services.verdicts.refresh();
  const changes = (services.results.project(root)?.results ?? [])
    .filter(({ id, file, run }) => file === result.file && run !== earlier.get(id)?.run)
    .map((after) => ({ title: titleOf(after), before: earlier.get(after.id), after }));
  if (changes.length > 0) return changes;
  throw new JudgeError('UNEXPECTED', 'The test did not reach a judged assertion. Its output is in the log.');
}
