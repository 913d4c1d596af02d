import type { Policy } from '../project/policy.js';
import type { Project } from '../project/project.js';
import type { ProviderCode } from '../project/provider-code.js';
import type { RegisteredProvider } from '../project/provider-registry.js';
import type { AppLanguageModel } from '../records/language-model.js';
import type { JudgeProvider } from '../records/provider.js';
import { addressOf, languageModelId, providerOver } from './ai-sdk/language-model.js';
import { visibleSetUp } from './ai-sdk/model-set-up.js';
import type { Backend, Route } from './backend.js';
import { builtInRoute, editorService } from './built-in.js';
import { hostedProviders, type HostedName, variablesOf } from './catalog.js';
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
      : await registeredRoute(project, policy, servedBy, name);
  return { id, ...route, assertMeant: () => assertUnambiguous(project, policy, parsed) };
}

/** Calls through one provider object share one queue. */
function routeOver(provider: JudgeProvider, name: string): Omit<Route, 'destination'> {
  const backend: Backend = { provider, label: 'The provider', queue: provider, hasUnknownKey: true };
  return { name, describes: provider.describe && 'always', backend: () => backend };
}

const registeringCode = new WeakMap<RegisteredProvider, Promise<ProviderCode>>();

async function registeredRoute(
  project: Project,
  policy: Policy,
  registered: RegisteredProvider,
  name: string,
): Promise<Route> {
  const { prefix, provider } = registered;
  if (prefix === 'vscode/') return { ...routeOver(provider, name), destination: editorService };
  if (!policy.providers.includes(registered) && !registeringCode.has(registered)) {
    const reading = import('../project/provider-code.js').then((code) =>
      code.readRegisteringCode(registered),
    );
    registeringCode.set(registered, reading);
  }
  const code = (await registeringCode.get(registered)) ?? policy.code;
  return { ...routeOver(provider, name), ...behindCode(project, code, prefix) };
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
  const hidden = behindCode(project, policy.code, JSON.stringify([id, address, hasNamesake && definedBy]));
  return {
    id,
    ...routeOver(providerOver(model), id),
    setUp: visibleSetUp(model) ?? hidden.setUp,
    destination: address === undefined ? hidden.destination : serverAt(address),
  };
}

/** What stands for one of the objects that the user's code builds. */
function behindCode(
  { settings }: Project,
  code: ProviderCode | undefined,
  which: string,
): Pick<Route, 'setUp' | 'destination'> {
  const { digest, packages = [], variables = [] } = code ?? {};
  // A provider's SDK reads its address by itself.
  const ofSdks = (Object.keys(hostedProviders) as HostedName[])
    .filter((provider) => packages.some((name) => name.includes(provider)))
    .map((provider) => variablesOf(provider).urlVariable);
  // Edited code may send material anywhere. An upgraded package may answer otherwise, but from the same server.
  const server = JSON.stringify([which, digest, addressesIn(settings, [...variables, ...ofSdks])]);
  return { setUp: JSON.stringify([server, packages]), destination: destination(server, { local: true }) };
}
