import type { Scope } from '../records/calibration.js';
import type { Dataset, DatasetCase } from '../records/dataset.js';

/** A case, and which of a run's datasets holds it. */
export interface PlacedCase {
  dataset: number;
  labelled: DatasetCase;
}

/** The reviewed cases that a run covers, in the datasets' order. */
export function casesIn(datasets: readonly Dataset[], { limit, shard }: Scope): PlacedCase[] {
  const cases = datasets
    .flatMap(({ cases }, dataset) => cases.map((labelled) => ({ dataset, labelled })))
    .filter(({ labelled }) => labelled.reviewed)
    .slice(0, limit);
  if (!shard) return cases;
  // Dealt by position, a file of alternating labels would give each of two shards one label alone.
  const keys = [...new Set(cases.map(({ labelled }) => labelled.key))].sort();
  const dealt = new Set(keys.filter((_, index) => index % shard.total === shard.index - 1));
  return cases.filter(({ labelled }) => dealt.has(labelled.key));
}
