import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import { cancelled } from '../../engine/in-flight.js';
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
  // The editor's own executable is Node too, so none is needed on the PATH.
  const env = {
    ...process.env,
    ...Object.fromEntries(keys),
    JUDGE_CACHE: freshCacheMode(project),
    ELECTRON_RUN_AS_NODE: '1',
  };
  const args = testArguments(root, result);
  const earlier = new Map(services.results.project(root)?.results.map((other) => [other.id, other]));

  await services.actions.withProgress(`Running ${titleOf(result)}`, async (signal) => {
    const child = spawn(process.execPath, args, { cwd: root, env, stdio: ['ignore', 'pipe', 'pipe'] });
    // Runners stop their workers on an interrupt.
    signal.addEventListener('abort', () => child.kill('SIGINT'));
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) =>
        services.log.info(plainText(stripVTControlCharacters(line))),
      );
    }
    await once(child, 'close');
    if (signal.aborted) throw cancelled();
  });

  await services.verdicts.refresh();
  const changes = (services.results.project(root)?.results ?? [])
    .filter(({ id, file, run }) => file === result.file && run !== earlier.get(id)?.run)
    .map((after) => ({ title: titleOf(after), before: earlier.get(after.id), after }));
  if (changes.length > 0) return changes;
  throw new JudgeError('UNEXPECTED', 'The test did not reach a judged assertion. Its output is in the log.');
}
