import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { ignoreDotenv } from '../../project/ignore-dotenv.js';
import { registerProvider } from '../../project/provider-registry.js';
import { variablesOf } from '../../providers/catalog.js';
import { defineJudge } from '../../providers/judge-definition.js';
import { keyOf } from '../../providers/keys.js';
import { isHosted, parseModelId } from '../../providers/model-id.js';
import { checkServed } from '../../providers/served.js';
import { invalidInput } from '../../records/errors.js';
import { assertTrusted } from '../actions/actions.js';
import { pickOne } from '../actions/pickers.js';
import type { Services } from '../services.js';
import { editAndSave } from '../workspace/edit-document.js';
import { pickProject } from '../workspace/pick-project.js';
import { editorModels, editorPrefix } from './editor-models.js';
import { anotherModel, idsOf, modelChoices, type ModelItem } from './model-choices.js';
import { modelSetting } from './model-setting.js';
import { setApiKey } from './set-api-key.js';
import type { StoredKeys } from './stored-keys.js';

/** Select Model, Set API Key, and the `vscode/` models. */
export function registerModels(services: Services, keys: StoredKeys): void {
  registerProvider(editorPrefix, editorModels);
  services.actions.command('selectModel', () => selectModel(services));
  services.actions.command('setApiKey', (variable?: unknown) => setApiKey(services, keys, variable));
}

async function selectModel(services: Services): Promise<void> {
  const title = 'Select Model';
  assertTrusted();
  const root = await pickProject(services.results, title);
  if (!root) return;
  const project = await services.openProject(root);
  const picked = await pickOne<ModelItem>(
    modelChoices(project, { editor: false }).then((choices) => [...choices, anotherModel]),
    { title, placeHolder: 'The judge for tests, the command line and the editor' },
  );
  const [id] = (await idsOf(picked && [picked], title)) ?? [];
  if (!id) return;
  const policy = await project.policy();
  const { model } = defineJudge(policy, id);
  const parsed = typeof model === 'string' ? parseModelId(model, policy.providers) : undefined;
  if (parsed?.id.startsWith(editorPrefix)) {
    throw invalidInput(`Tests cannot call ${id}. Use it with "Re-judge with…" or "Judge: Calibrate".`);
  }
  const doubt = await vscode.window.withProgress(
    { title: 'Looking for the model', location: vscode.ProgressLocation.Window },
    () => checkServed(project, id),
  );

  const { file, editsOf } = modelSetting(project.settings('JUDGE_MODEL'), id);
  const path = join(root, file);
  const addedRule = !existsSync(path) && ignoreDotenv(root);
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'wx' });
  const document = await vscode.workspace.openTextDocument(path);
  await editAndSave(document, editsOf);
  await services.verdicts.refresh();

  const { settings } = await services.openProject(root);
  const inEffect = settings('JUDGE_MODEL');
  if (inEffect?.value !== id) {
    const why = document.isDirty
      ? 'that file has unsaved changes'
      : `${inEffect?.source} names ${inEffect?.value}, and is stronger`;
    return services.actions.notify('Warning', `${file} now names ${id}, but it is not in effect: ${why}.`);
  }
  const provider = parsed && isHosted(parsed.servedBy) ? parsed.servedBy : undefined;
  const missing = provider && !keyOf(settings, provider) && variablesOf(provider);
  services.actions.notify(
    doubt ? 'Warning' : 'Information',
    `The judge is now ${id}, in ${file}${addedRule ? ', which .gitignore now lists' : ''}.${missing ? ` It needs ${missing.keyVariable}.` : ''}${doubt ? ` ${doubt}` : ''}`,
    ...(missing
      ? [{ title: 'Set API Key', command: 'judgeLens.setApiKey', arguments: [missing.keyVariable] }]
      : []),
  );
}
