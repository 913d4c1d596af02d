import { randomUUID } from 'node:crypto';
import { types } from 'node:util';
import { digest } from '../store/digest.js';
import { addressOf, type AppLanguageModel } from './language-model.js';

/** These say who is calling, and not who answers. A replay may have none of them. */
const callerHeader = /key|auth|token|secret|cookie|user-agent|version|organization|project/i;

/** Every mock from ai/test has this name unless it is given another. */
export function isUnnamedMock({ provider, modelId }: AppLanguageModel): boolean {
  return provider === 'mock-provider' && modelId === 'mock-model-id';
}

/**
 * What tells a model from others with its provider and id. Where a closure could hide the difference,
 * as middleware does, it is unique to the object, which therefore replays no votes but its own.
 */
export function buildOf(model: AppLanguageModel): string {
  const { config, settings } = model as { config?: Record<string, unknown>; settings?: unknown };
  const source = String(Reflect.get(model, 'doGenerate'));
  const address = addressOf(model);
  if (isUnnamedMock(model) || source.includes('wrapGenerate')) return randomUUID();
  // A mock, or a model written out as an object, got its id from the user.
  if (!config && Object.hasOwn(model, 'doGenerate')) return digest(JSON.stringify([source, settings]));
  const isAltered = Object.hasOwn(model, 'doGenerate') || config?.fetch || config?.transformRequestBody;
  if (!config || address === undefined || isAltered) return randomUUID();
  const plain = Object.entries(config).filter(
    ([name, value]) => !callerHeader.test(name) && /^(string|number|boolean)$/.test(typeof value),
  );
  return digest(
    JSON.stringify([address, settings, plain, config.extraBody, routingHeadersOf(config.headers)]),
  );
}

/** A gateway can pick the model by a header. */
function routingHeadersOf(given: unknown): [string, unknown][] {
  try {
    // An async one fetches a token.
    const isReadable = typeof given === 'function' && !types.isAsyncFunction(given);
    const headers = isReadable ? (given as () => unknown)() : given;
    if (types.isPromise(headers)) headers.catch(() => undefined);
    return Object.entries(headers ?? {}).filter(([name]) => !callerHeader.test(name));
  } catch {
    // It needs the key, which a replay does without.
    return [];
  }
}
