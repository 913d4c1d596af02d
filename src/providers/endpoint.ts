import type { Setting, Settings } from '../project/settings.js';
import { JudgeError } from '../records/errors.js';
import type { Backend } from './backend.js';
import { hostedProviders, type KeyedName, variablesOf } from './catalog.js';
import { addressOf, keyOf } from './keys.js';

/** Where a keyed provider is reached, and everything of its backend but the transport. */
export interface Endpoint extends Omit<Backend, 'provider'> {
  /** Has no query, so it is safe to show. */
  baseUrl: string;
  query: Record<string, string>;
}

/** Reads a provider's address and key. `path` is what its SDK appends, which people often paste too. */
export function endpointOf(settings: Settings, name: KeyedName, model: string, path: RegExp): Endpoint {
  const { label, keyVariable, urlVariable } = variablesOf(name);
  const address = addressOf(settings, name);
  if (!address) {
    const prefixes = [...Object.keys(hostedProviders), 'local', 'embedded'].map((known) => `${known}/`);
    throw new JudgeError(
      'NO_MODEL',
      `No provider serves "${model}". Start the id with ${prefixes.join(', ')} or a registered prefix (for Ollama: local/${model}), or set ${urlVariable} to an OpenAI-compatible endpoint.`,
    );
  }
  const key = keyOf(settings, name);
  if (!key && name !== 'gateway') {
    throw new JudgeError(
      'MISSING_KEY',
      `${name}/${model} needs a key. Set ${keyVariable} in the environment, env/environments.json or .env.`,
    );
  }
  if (key && /[^ -~]/.test(key.value)) {
    throw new JudgeError(
      'INVALID_CONFIG',
      `${keyVariable} (from ${key.source}) holds a line break or another character that no key has. Paste it again.`,
    );
  }
  const url = parseAddress(urlVariable, address);
  const baseUrl = url.origin + url.pathname.replace(/\/$/, '').replace(path, '');
  return {
    baseUrl,
    query: Object.fromEntries(url.searchParams),
    label: `${name === 'gateway' ? 'The gateway' : label} at ${baseUrl}`,
    queue: `${name} ${baseUrl}`,
    key: { variable: keyVariable, ...key },
    advice: {
      UNREACHABLE: `Check the network and ${urlVariable}.`,
      BAD_REPLY: `Check that ${urlVariable} is the API's address.`,
      MODEL_NOT_FOUND: `Check the model id and ${urlVariable}${name === 'gateway' ? ', which usually ends in /v1' : ''}.`,
    },
  };
}

/** Parses a server's address. The error leaves the value out, because it may hold a password. */
export function parseAddress(variable: string, { value, source }: Setting): URL {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new JudgeError(
    'INVALID_CONFIG',
    `${variable} (from ${source}) must be an http:// or https:// address, with no user name or password in it.`,
  );
}
