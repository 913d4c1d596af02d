import { types } from 'node:util';
import type { AppLanguageModel } from '../../records/language-model.js';
import { callerField } from '../destination.js';
import { addressOf } from './language-model.js';

/** Every mock from ai/test has this name unless it is given another. */
export function isUnnamedMock({ provider, modelId }: AppLanguageModel): boolean {
  return provider === 'mock-provider' && modelId === 'mock-model-id';
}

/** What tells a provider's model from others with its id, unless a closure could hide that, as middleware does. */
export function visibleSetUp(model: AppLanguageModel): string | undefined {
  const { config, settings } = model as { config?: Record<string, unknown>; settings?: unknown };
  const address = addressOf(model);
  const isAltered = Object.hasOwn(model, 'doGenerate') || config?.fetch || config?.transformRequestBody;
  if (!config || address === undefined || isAltered) return undefined;
  const plain = Object.entries(config).filter(
    ([name, value]) => !callerField.test(name) && /^(string|number|boolean)$/.test(typeof value),
  );
  return JSON.stringify([address, settings, plain, config.extraBody, routingHeadersOf(config.headers)]);
}

/** The source of a mock, or of a model written out as an object. These got their id from the user. */
export function writtenSetUp(model: AppLanguageModel): string | undefined {
  const { config, settings } = model as { config?: unknown; settings?: unknown };
  const source = String(Reflect.get(model, 'doGenerate'));
  const isWritten = !config && Object.hasOwn(model, 'doGenerate') && !source.includes('wrapGenerate');
  return isWritten ? JSON.stringify([source, settings]) : undefined;
}

/** A gateway can pick the model by a header. */
function routingHeadersOf(given: unknown): [string, unknown][] {
  try {
    // An async one fetches a token.
    const isReadable = typeof given === 'function' && !types.isAsyncFunction(given);
    const headers = isReadable ? (given as () => unknown)() : given;
    if (types.isPromise(headers)) headers.catch(() => undefined);
    return Object.entries(headers ?? {}).filter(([name]) => !callerField.test(name));
  } catch {
    // It needs the key, which a replay does without.
    return [];
  }
}
