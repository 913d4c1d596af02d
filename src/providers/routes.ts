import type { Policy } from '../project/policy.js';
import type { Project } from '../project/project.js';
import type { RegisteredProvider } from '../project/provider-registry.js';
import { variablesIn } from '../project/variables-in.js';
import type { AppLanguageModel } from '../records/language-model.js';
import type { JudgeProvider } from '../records/provider.js';
import { addressOf, languageModelId, providerOver } from './ai-sdk/language-model.js';
import { visibleSetUp } from './ai-sdk/model-set-up.js';
import type { Backend, Route } from './backend.js';
import { builtInRoute, editorService } from './built-in.js';
import { addressesIn, destination, serverAt } from './destination.js';
import { assertUnambiguous } from './gateway-models.js';
import type { JudgeDefinition } from './judge-definition.js';
import { parseModelId } from './model-id.js';

/** An app's own model, which its test has already wrapped. */
export interface AppProvider extends JudgeProvider {
  address?: string;
}

/** The model of a judge, and the way to it. */
export async function routeTo(
  project: Project,
  { model, definedBy }: JudgeDefinition,
  given?: AppProvider,
): Promise<Route & { id: string }> {
  const policy = await project.policy();
  if (typeof model !== 'string') return languageModelRoute(project, policy, model, definedBy);
  if (given) return { id: model, ...routeOver(given, model), destination: serverAt(given.address ?? model) };
  const parsed = parseModelId(model, policy.providers);
  const { id, servedBy, name } = parsed;
  const route =
    typeof servedBy === 'string'
      ? await builtInRoute(project, servedBy, name)
      : registeredRoute(project, policy, servedBy, name);
  return { id, ...route, assertMeant: () => assertUnambiguous(project, policy, parsed) };
}

/** Calls through one provider object share one queue. */
function routeOver(provider: JudgeProvider, name: string): Omit<Route, 'destination'> {
  const backend: Backend = { provider, label: 'The provider', queue: provider, hasUnknownKey: true };
  return { name, describes: provider.describe !== undefined, backend: () => backend };
}

function registeredRoute(
  project: Project,
  policy: Policy,
  registered: RegisteredProvider,
  name: string,
): Route {
  const { prefix, provider } = registered;
  if (prefix === 'vscode/') return { ...routeOver(provider, name), destination: editorService };
  // Outside the config file, all that can be seen of a provider is this function.
  const code = String(Reflect.get(provider, 'complete')).replaceAll('\r\n', '\n');
  const setUp = policy.providers.includes(registered)
    ? configSetUp(project, policy)
    : JSON.stringify([code, addressesIn(project.settings, variablesIn(code))]);
  // Edited code may send material anywhere.
  return { ...routeOver(provider, name), setUp, destination: destination(prefix + setUp, { local: true }) };
}

function languageModelRoute(
  project: Project,
  policy: Policy,
  model: AppLanguageModel,
  definedBy: string | undefined,
): Route & { id: string } {
  const id = languageModelId(model);
  const address = addressOf(model);
  const hasNamesake = Object.values(policy.judges ?? {}).some(
    ({ model: other }) => typeof other === 'object' && other !== model && languageModelId(other) === id,
  );
  const setUp =
    visibleSetUp(model) ?? JSON.stringify([configSetUp(project, policy), address, hasNamesake && definedBy]);
  return {
    id,
    ...routeOver(providerOver(model), id),
    setUp,
    destination: address === undefined ? destination(id + setUp, { local: true }) : serverAt(address),
  };
}

/** What stands for an object that the config file builds, whose closures cannot be looked into. */
function configSetUp({ settings }: Project, { source }: Policy): string {
  return JSON.stringify([source?.digest, addressesIn(settings, source?.variables ?? [])]);
}
