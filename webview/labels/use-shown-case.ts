import { useEffect, useRef } from 'react';

export interface ShownCase<Case> {
  shown: Case;
  /** Its place in the queue, from 0. */
  at: number;
  /** It has left the queue, and is shown as it last was. */
  isGone: boolean;
}

interface Place<Case> {
  /** Names the case on show. Absent when any will do. */
  id: string | undefined;
  setId: (id: string) => void;
  idOf: (one: Case) => string;
  find: (id: string) => Case | undefined;
  first: Case | undefined;
}

/** Keeps a page on one case while the file changes under it. Only the person turns to another. */
export function useShownCase<Case>(
  queue: readonly Case[],
  { id, setId, idOf, find, first }: Place<Case>,
): ShownCase<Case> | undefined {
  const last = useRef<ShownCase<Case>>(undefined);
  const found = id === undefined ? undefined : find(id);
  const gone = !found && last.current && idOf(last.current.shown) === id ? last.current : undefined;
  const shown = found ?? first;
  const current = gone
    ? { ...gone, at: Math.min(gone.at, queue.length - 1), isGone: true }
    : shown && { shown, at: queue.indexOf(shown), isGone: false };
  useEffect(() => {
    last.current = current;
    if (current && idOf(current.shown) !== id) setId(idOf(current.shown));
  });
  return current;
}
