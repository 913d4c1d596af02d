import { fingerprintOf, type SourceCall } from './calls.js';

const testOf = (call: SourceCall): string => JSON.stringify(call.titles());

/** From the surest likeness to the loosest: untouched, edited, in a renamed test, given another matcher. */
const likenesses: ((call: SourceCall) => string)[] = [
  (call) => testOf(call) + fingerprintOf(call),
  (call) => testOf(call) + call.name,
  fingerprintOf,
  testOf,
];

/** Says which call each earlier one has become. Lines play no part, so moving or reformatting changes nothing. */
export function pairCalls(
  before: readonly SourceCall[],
  after: readonly SourceCall[],
): Map<SourceCall, SourceCall> {
  const pairs = new Map<SourceCall, SourceCall>();
  const free = new Set(after);
  for (const keyOf of likenesses) {
    const waiting = new Map<string, SourceCall[]>();
    for (const call of [...free].reverse()) {
      const key = keyOf(call);
      const alike = waiting.get(key) ?? [];
      alike.push(call);
      waiting.set(key, alike);
    }
    for (const call of before.filter((earlier) => !pairs.has(earlier))) {
      const partner = waiting.get(keyOf(call))?.pop();
      if (partner && free.delete(partner)) pairs.set(call, partner);
    }
  }
  return pairs;
}
