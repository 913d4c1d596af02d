import { JudgeError } from '../records/errors.js';
import type { JudgeProvider } from '../records/provider.js';

export interface RegisteredProvider {
  name: string;
  /** Ends with a slash. */
  prefix: string;
  provider: JudgeProvider;
  /** The stack of the call that registered it. */
  stack: string;
}

type Registry = Map<string, RegisteredProvider>;

// A config file imports the project's copy of this package, which is not the copy that the editor runs.
const slot = Symbol.for('judge-lens.providers');
const shared = globalThis as { [slot]?: Registry };

/** Sends the model ids that start with `prefix` (by default `<name>/`) to your own provider. */
export function registerProvider(
  name: string,
  provider: JudgeProvider,
  options: { prefix?: string } = {},
): void {
  const prefix = (options.prefix ?? name).replace(/\/?$/, '/');
  if (prefix === '/' || typeof provider?.complete !== 'function') {
    throw new JudgeError(
      'INVALID_CONFIG',
      'registerProvider needs a name, and a provider with a complete() method.',
    );
  }
  const caller = { stack: '' };
  Error.captureStackTrace(caller, registerProvider);
  (shared[slot] ??= new Map()).set(prefix.toLowerCase(), { name, prefix, provider, stack: caller.stack });
}

/** The providers registered outside any config file. They serve every project in this process. */
export function processProviders(): RegisteredProvider[] {
  return [...(shared[slot]?.values() ?? [])];
}

/** Runs `load`, and keeps the providers that it registers apart, so that they serve one project alone. */
export function captureProviders(load: () => void): RegisteredProvider[] {
  const outer = shared[slot];
  shared[slot] = new Map();
  try {
    load();
    return processProviders();
  } finally {
    shared[slot] = outer;
  }
}
