import { inspect } from 'node:util';
import { messageOf } from '../records/errors.js';

/**
 * Runs a user's own assertion, and gives what is wrong, or nothing. Returning `text.includes(…)`,
 * `text.match(…)` or a count is an easy slip, and must not pass everything.
 */
export async function problemWith(name: string, assertion: () => unknown): Promise<string | undefined> {
  try {
    const returned = await assertion();
    return returned || returned === undefined ? undefined : `${name} returned ${inspect(returned)}.`;
  } catch (error) {
    return messageOf(error);
  }
}
