import type { Setting, Settings } from '../project/settings.js';
import { hostedProviders, type KeyedName, variablesOf } from './catalog.js';

/** Where a provider is reached. The gateway has no default. */
export function addressOf(settings: Settings, provider: KeyedName): Setting | undefined {
  const given = settings(variablesOf(provider).urlVariable);
  if (given || provider === 'gateway') return given;
  return { value: hostedProviders[provider].baseUrl, source: 'the default' };
}

/**
 * What the editor calls its stored key for a provider. Every project is offered the stored keys,
 * so the name holds the server that the key was entered for, and no other server gets it.
 */
export function storedKeyName(settings: Settings, provider: KeyedName): string | undefined {
  const address = addressOf(settings, provider)?.value ?? '';
  return URL.canParse(address)
    ? `${variablesOf(provider).keyVariable} for ${new URL(address).origin}`
    : undefined;
}

/** A provider's key: the project's own, or else the stored one. */
export function keyOf(settings: Settings, provider: KeyedName): Setting | undefined {
  const own = settings(variablesOf(provider).keyVariable);
  const storedName = own ? undefined : storedKeyName(settings, provider);
  return storedName === undefined ? own : settings(storedName);
}
