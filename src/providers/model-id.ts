import { processProviders, type RegisteredProvider } from '../project/provider-registry.js';
import { type HostedName, hostedProviders } from './catalog.js';

export const gatewayPrefix = 'gateway/';
/** Insists on the provider of the prefix that follows, where the gateway has a model of the same id. */
export const providerPrefix = 'provider/';

const builtInPrefixes = [
  ...(Object.keys(hostedProviders) as HostedName[]),
  'local',
  'embedded',
  'vscode',
] as const;

/** A model id, taken apart. */
export interface ModelId {
  /** The one spelling of all the ids that mean this model. Votes are cached under it. */
  id: string;
  servedBy: (typeof builtInPrefixes)[number] | 'gateway' | RegisteredProvider;
  /** What its server calls it. */
  name: string;
  /** It was written with `gateway/` or `provider/`, so it can mean nothing else. */
  isExplicit: boolean;
}

/** Reads an id by its prefix, in any case. An id with no known prefix belongs, whole, to the gateway. */
export function parseModelId(written: string, ofProject: readonly RegisteredProvider[] = []): ModelId {
  const plain = prefixed(written, ofProject);
  if (plain) return plain;
  const insisted = after(providerPrefix, written);
  const atProvider = insisted === undefined ? undefined : prefixed(insisted, ofProject);
  if (atProvider) return { ...atProvider, isExplicit: true };
  const name = after(gatewayPrefix, written);
  if (name === undefined) return { id: written, servedBy: 'gateway', name: written, isExplicit: false };
  const bare = parseModelId(name, ofProject);
  const needsPrefix = bare.servedBy !== 'gateway' || bare.isExplicit;
  return { id: needsPrefix ? gatewayPrefix + name : name, servedBy: 'gateway', name, isExplicit: true };
}

/** A project's provider outranks the process's, which outranks a built-in one. */
export function knownPrefixes(
  ofProject: readonly RegisteredProvider[],
): { prefix: string; servedBy: ModelId['servedBy'] }[] {
  const registered = [ofProject, processProviders()].flatMap((providers) =>
    providers.toSorted((a, b) => b.prefix.length - a.prefix.length),
  );
  return [...registered, ...builtInPrefixes].map((servedBy) => ({
    prefix: typeof servedBy === 'string' ? `${servedBy}/` : servedBy.prefix,
    servedBy,
  }));
}

function prefixed(written: string, ofProject: readonly RegisteredProvider[]): ModelId | undefined {
  for (const { prefix, servedBy } of knownPrefixes(ofProject)) {
    const name = after(prefix, written);
    if (name !== undefined) return { id: prefix + name, servedBy, name, isExplicit: false };
  }
  return undefined;
}

/** Spaces before a prefix must not hide it, as in `--jury "a, local/b"`. */
function after(prefix: string, written: string): string | undefined {
  const id = written.trimStart();
  return id.slice(0, prefix.length).toLowerCase() === prefix.toLowerCase()
    ? id.slice(prefix.length)
    : undefined;
}

export function isHosted(servedBy: ModelId['servedBy']): servedBy is HostedName {
  return typeof servedBy === 'string' && Object.hasOwn(hostedProviders, servedBy);
}
