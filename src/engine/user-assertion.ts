import { inspect, types } from 'node:util';
import { messageOf } from '../records/errors.js';

/**
 * Runs a user's own assertion, and gives what is wrong, or nothing. Returning `text.includes(…)`,
 * `calls.filter(…)` or a count is an easy slip, and must not pass everything.
 */
export async function problemWith(name: string, assertion: () => unknown): Promise<string | undefined> {
  try {
    const returned = await settled(assertion());
    return returned !== undefined && saysNo(returned) ? `${name} returned ${inspect(returned)}.` : undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** A value, or each item of a list, once it has resolved. */
export async function settled(value: unknown): Promise<unknown> {
  const given = await value;
  return Array.isArray(given) ? Promise.all(given) : given;
}

/** The ways in which JavaScript says "no" or "not found", of which only some are falsy. */
function saysNo(value: unknown): boolean {
  if (!value || value === -1 || typeof value === 'function' || types.isNativeError(value)) return true;
  // A regular expression's match has `''` and `undefined` for the groups that took nothing.
  if (Array.isArray(value))
    return value.length === 0 || value.some((item) => item !== undefined && item !== '' && saysNo(item));
  // What `matchAll` or a generator returns has not searched or asserted yet.
  if (/(Iterator|Generator)\]$/.test(Object.prototype.toString.call(value))) return true;
  if (types.isSet(value) || types.isMap(value)) return value.size === 0;
  // A verdict, or zod's `safeParse`. Chai's assertions throw when asked for a property that they lack.
  return ['pass', 'success'].some(
    (key) => Object.hasOwn(value, key) && !Reflect.get(Object(value) as object, key),
  );
}
