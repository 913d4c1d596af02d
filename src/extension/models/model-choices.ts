import * as vscode from 'vscode';
import type { Project } from '../../project/project.js';
import { recommendedModels } from '../../providers/catalog.js';
import { judgeNames } from '../../providers/judge-definition.js';
import { listOllamaModels } from '../../providers/routing.js';
import { inertText } from '../actions/inert-text.js';
import { askText } from '../actions/pickers.js';
import { editorPrefix } from './editor-models.js';
import { problemWithModelId } from './model-setting.js';

/** A row of a model picker. The row without an id asks for one. */
export interface ModelItem extends vscode.QuickPickItem {
  id?: string;
}

export const anotherModel: ModelItem = {
  label: '$(edit) Another model…',
  description: 'such as anthropic/<model>, openai/<model> or local/<model>',
  alwaysShow: true,
};

/** The judges that a project could use, each once, its own first. */
export async function modelChoices(
  project: Project,
  { editor, remembered = [] }: { editor: boolean; remembered?: readonly string[] },
): Promise<ModelItem[]> {
  const [policy, installed, inEditor] = await Promise.all([
    project.policy(),
    listOllamaModels(project).catch(() => []),
    editor ? vscode.lm.selectChatModels() : [],
  ]);
  const current = project.settings('JUDGE_MODEL');
  const configured = [...Object.values(policy.tierModels ?? {}), ...Object.keys(policy.judges ?? {})];
  const choices: (readonly [id: string, description: string])[] = [
    ...(current ? [[current.value, `in use, from ${current.source}`] as const] : []),
    ...judgeNames(policy).map((name) => [name, 'a judge named in the config file'] as const),
    ...configured.map((id) => [id, 'in the config file'] as const),
    ...installed.map(({ id, parameters }) => [id, `installed in Ollama${sizeOf(parameters)}`] as const),
    ...inEditor.map(({ id, name }) => [editorPrefix + id, `${name}, in the editor only`] as const),
    ...remembered.map((id) => [id, 'used before'] as const),
    ...recommendedModels.map(({ id, needs }) => [id, `recommended; needs ${needs}`] as const),
  ];
  return choices
    .filter(([id], index) => choices.findIndex(([other]) => other === id) === index)
    .map(([id, description]) => ({ id, label: inertText(id), description: inertText(description) }));
}

function sizeOf(parameters: number | undefined): string {
  return parameters ? `, ${(parameters / 1e9).toFixed(1)}B` : '';
}

/** The ids of the picked rows, asking for one where "Another model…" is among them. */
export async function idsOf(
  picked: readonly ModelItem[] | undefined,
  title: string,
): Promise<string[] | undefined> {
  if (!picked?.length) return undefined;
  const ids = picked.flatMap(({ id }) => id ?? []);
  if (ids.length === picked.length) return ids;
  const typed = await askText({
    title,
    prompt: "A model id with the prefix of its provider, or a judge's name",
    placeHolder: 'openai/<model>',
    validateInput: (value) => problemWithModelId(value.trim()),
  });
  return typed === undefined ? undefined : [...new Set([...ids, typed.trim()])];
}
