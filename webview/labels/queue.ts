import type { DatasetCase } from '../../src/records/dataset.js';

export const orders = [
  ['certainty', 'Least certain first'],
  ['random', 'Random'],
  ['file', 'As in the file'],
] as const;
export type Order = (typeof orders)[number][0];

/** The cases in the order of review. It does not depend on labels, so labelling never moves a case. */
export function queueOf(cases: readonly DatasetCase[], order: Order, seed: number): DatasetCase[] {
  const ranks: Record<Order, (labelled: DatasetCase) => number> = {
    certainty: ({ certainty = 2, judgeSaid }) => (judgeSaid ? certainty : 3),
    // A material's key is a hash, so any odd multiple of it shuffles evenly.
    random: ({ key }) => Math.imul(parseInt(key.slice(0, 8), 16), seed | 1),
    file: () => 0,
  };
  return cases.toSorted((a, b) => ranks[order](a) - ranks[order](b));
}

/** Where to go after labelling: the next case that still needs a label, wherever it is, or else simply the next. */
export function nextAfter(
  queue: readonly DatasetCase[],
  at: number,
  isOpen: (labelled: DatasetCase) => boolean,
): DatasetCase | undefined {
  return [...queue.slice(at + 1), ...queue.slice(0, at)].find(isOpen) ?? queue[at + 1];
}
