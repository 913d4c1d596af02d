import type { Gates, Scope } from '../records/calibration.js';
import type { Dataset, DatasetCase } from '../records/dataset.js';
import { isStarterCase } from './setup/starter-dataset.js';

/** A case, and which of a run's datasets holds it. */
export interface PlacedCase {
  dataset: number;
  labelled: DatasetCase;
}

/** The cases that can be in a figure. Starter cases only show how calibration works: alone, and with no gate. */
export function countedCases(datasets: readonly Dataset[], gates: Gates = {}): PlacedCase[] {
  const all = datasets.flatMap(({ cases }, dataset) => cases.map((labelled) => ({ dataset, labelled })));
  const own = all.filter(({ labelled }) => !isStarterCase(labelled));
  const isGated = Object.values(gates).some((limit) => limit !== undefined);
  return (own.length > 0 || isGated ? own : all).filter(({ labelled }) => labelled.reviewed);
}

/** The part of the counted cases that a run covers, in the datasets' order. */
export function casesIn(counted: readonly PlacedCase[], { limit, shard }: Scope): PlacedCase[] {
  const cases = counted.slice(0, limit);
  if (!shard) return cases;
  // Dealt by position, a file of alternating labels would give each of two shards one label alone.
  const keys = [...new Set(cases.map(({ labelled }) => labelled.key))].sort();
  const dealt = new Set(keys.filter((_, index) => index % shard.total === shard.index - 1));
  return cases.filter(({ labelled }) => dealt.has(labelled.key));
}
