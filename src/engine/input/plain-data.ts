import { invalidInput, messageOf } from '../../records/errors.js';

/**
 * Text as it stands, and plain data as its JSON. A Promise, a Locator or a Map would turn into `{}`
 * or into its internals, and the judge would grade that, so they are refused.
 */
export function textOf(value: unknown, field: string): string {
  if (typeof value === 'string') return value;
  try {
    return (
      JSON.stringify(value, (key, item: unknown) => plain(key === '' ? rootOf(value, item) : item, key)) ?? ''
    );
  } catch (cause) {
    throw invalidInput(`${field} must be text or plain data, but ${messageOf(cause)}.`, {
      cause,
    });
  }
}

/** A copy of a value as a model gets it. */
export function asJson(value: unknown): unknown {
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
}

/** A Buffer or a Locator has a `toJSON`, which would hide what was really passed. */
function rootOf(original: unknown, converted: unknown): unknown {
  return isPlain(original) ? converted : original;
}

function plain(value: unknown, key: string): unknown {
  if (typeof value === 'bigint') return value.toString();
  if (isPlain(value)) return value;
  const type =
    typeof value === 'object' ? (value?.constructor?.name ?? 'object').replace(/^_+/, '') : typeof value;
  const fix =
    type === 'Promise' ? '; await it' : /Locator|Handle/.test(type) ? '; pass its `await innerText()`' : '';
  throw new Error(`${key === '' ? 'it' : `its "${key}"`} is a ${type}${fix}`);
}

function isPlain(value: unknown): boolean {
  if (typeof value === 'function' || typeof value === 'symbol') return false;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return true;
  // Comparing with Object.prototype would refuse objects from outside Jest's sandbox, such as a fetch body.
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
