import { hash } from 'node:crypto';
import type { Settings } from '../project/settings.js';
import type { Destination } from '../records/seat.js';
import { type HostedName, hostedProviders } from './catalog.js';
import { addressOf } from './keys.js';
import { isHosted, parseModelId } from './model-id.js';

/** Names of headers, options and query fields that say who is calling, and not who answers. A replay may have none. */
export const callerField = /key|auth|token|secret|cookie|user-agent|version|organization|project/i;

/** An address without what identifies the caller, and without the path that an SDK appends. */
export function plainAddress(address: string): string {
  if (!URL.canParse(address)) return address;
  const { origin, pathname, searchParams } = new URL(address);
  const query = [...searchParams].filter(([name]) => !callerField.test(name)).sort();
  const path = pathname.replace(/\/$/, '').replace(/\/chat\/completions$|\/v1\/messages$/, '');
  return origin + path + (query.length > 0 ? `?${new URLSearchParams(query).toString()}` : '');
}

/** Where the settings send a hosted provider's calls. */
export function hostedAddress(settings: Settings, provider: HostedName): string {
  const address = plainAddress(addressOf(settings, provider)?.value ?? '');
  // The AI SDK wants ANTHROPIC_BASE_URL with this ending, and Anthropic's own SDK without.
  return provider === 'anthropic' ? address.replace(/\/v1$/, '') : address;
}

/** Where hosted and gateway ids point. With no config file read, a judge's name is taken for a gateway's id. */
export function destinationsByPrefix(
  settings: Settings,
  ids: readonly string[],
): Record<string, Destination> | undefined {
  const known = ids.flatMap((id) => {
    const { servedBy } = parseModelId(id);
    const address = isHosted(servedBy)
      ? hostedAddress(settings, servedBy)
      : servedBy === 'gateway' && addressOf(settings, servedBy)?.value;
    return address ? [[id, serverAt(address)] as const] : [];
  });
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}

/** The addresses that these variables hold. Their other values, such as keys and paths, differ by machine, as proxies do. */
export function addressesIn(settings: Settings, variables: readonly string[]): string[] {
  return variables.flatMap((name) => {
    const value = settings(name)?.value ?? '';
    const isServer = /^https?:\/\//i.test(value) && !/^(https?|all)_proxy$/i.test(name);
    return isServer ? `${name}=${plainAddress(value)}` : [];
  });
}

/** Any server but a hosted provider's own may be the user's, chosen to keep material private. */
export function serverAt(address: string): Destination {
  const origin = URL.canParse(address) && new URL(address).origin;
  const isProvidersOwn = Object.values(hostedProviders).some(
    ({ baseUrl }) => new URL(baseUrl).origin === origin,
  );
  return destination(plainAddress(address), { local: !isProvidersOwn });
}

export function destination(server: string, { local }: { local: boolean }): Destination {
  return { server: hash('sha256', server).slice(0, 16), local };
}

/** Ollama passes these on to its hosted service. */
export function isOllamaCloudName(name: string): boolean {
  return /[:-]cloud$/i.test(name);
}
