import { fingerprintOf, type SourceCall } from './calls.js';

/** What became of each earlier call. One that was removed is in neither. */
export interface Pairing {
  sure: Map<SourceCall, SourceCall>;
  /** The calls that it may have become, where the source does not tell which. */
  unsure: Map<SourceCall, SourceCall[]>;
}

interface Likeness {
  keyOf(call: SourceCall): string;
  /** Whether so many calls with one key, before and after, can be paired in their order. */
  isSure(before: number, after: number): boolean;
}

const testOf = (call: SourceCall): string => JSON.stringify(call.titles());
const asMany = (before: number, after: number): boolean => before === after;

/** From the surest likeness to the loosest: untouched, edited, in a renamed test, given another matcher. */
const likenesses: Likeness[] = [
  { keyOf: (call) => testOf(call) + fingerprintOf(call), isSure: () => true },
  { keyOf: (call) => testOf(call) + call.name, isSure: asMany },
  { keyOf: fingerprintOf, isSure: asMany },
  { keyOf: testOf, isSure: (before, after) => before === 1 && after === 1 },
];

/** Says which call each earlier one has become. Lines play no part, so moving or reformatting changes nothing. */
export function pairCalls(before: readonly SourceCall[], after: readonly SourceCall[]): Pairing {
  const sure = new Map<SourceCall, SourceCall>();
  const free = new Set(after);
  const unpaired = (): SourceCall[] => before.filter((call) => !sure.has(call));
  for (const likeness of likenesses) {
    const keyOf = (call: SourceCall): string => likeness.keyOf(call);
    const waiting = Map.groupBy(free, keyOf);
    for (const [key, calls] of Map.groupBy(unpaired(), keyOf)) {
      const partners = waiting.get(key) ?? [];
      if (!likeness.isSure(calls.length, partners.length)) continue;
      for (const [at, call] of calls.entries()) {
        const partner = partners[at];
        if (partner && free.delete(partner)) sure.set(call, partner);
      }
    }
  }
  const freeByTest = Map.groupBy(free, testOf);
  const unsure = new Map<SourceCall, SourceCall[]>();
  for (const call of unpaired()) {
    const candidates = freeByTest.get(testOf(call));
    if (candidates) unsure.set(call, candidates);
  }
  return { sure, unsure };
}
