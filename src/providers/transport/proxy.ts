import type { Dispatcher } from 'undici';
import type { Setting, Settings } from '../../project/settings.js';

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f..:[\da-f]+\])$/.test(hostname);
}

/** The proxy that `HTTPS_PROXY` or `HTTP_PROXY` names for an address, unless `NO_PROXY` exempts it. */
export function proxyInSettings(settings: Settings, url: URL): URL | undefined {
  const inEitherCase = (name: string): Setting | undefined => settings(name.toLowerCase()) ?? settings(name);
  const variable = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = inEitherCase(variable);
  const exemptions = inEitherCase('NO_PROXY')?.value.split(/[\s,]+/) ?? [];
  if (!proxy || exemptions.some((entry) => exempts(entry, url))) return undefined;
  const address = proxy.value.includes('://') ? proxy.value : `http://${proxy.value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  // The value is left out, because it may hold a password.
  throw new Error(`${variable} (from ${proxy.source}) must be an http:// or https:// address`);
}

/** An entry is `*`, or a host with its subdomains, on any port or on the one that it names. */
function exempts(entry: string, { protocol, hostname, port }: URL): boolean {
  const domain = entry.toLowerCase().replace(/^\*?\./, '');
  const spellings = [hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
  return entry === '*' || (domain !== '' && spellings.some((host) => `.${host}`.endsWith(`.${domain}`)));
}

/**
 * A proxy that the process has set with undici's `setGlobalDispatcher`, bare or wrapped. undici 6 keeps it under
 * the first symbol, and 7 and 8 under the second. The dispatcher that is there by default would go round the
 * editor's proxy, and a test's `MockAgent` is meant for the bot.
 */
export function proxyDispatcher(): Dispatcher | undefined {
  return ['undici.globalDispatcher.1', 'undici.globalDispatcher.2']
    .map((name) => (globalThis as Record<symbol, Partial<Dispatcher> | undefined>)[Symbol.for(name)])
    .find(
      (dispatcher): dispatcher is Dispatcher =>
        dispatcher?.request !== undefined && /Proxy|Retry|Composed/.test(dispatcher.constructor.name),
    );
}
