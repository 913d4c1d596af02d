import { useEffect, useRef, useState } from 'react';
import type { ResultDetail, ResultRow } from '../../src/records/report.js';
import { post, useHostMessage } from '../host/host.js';

/** Every row that the host has sent so far, in the order of files and lines. */
export interface Results {
  rows: ResultRow[];
  complete: boolean;
}

const byPlace = (a: ResultRow, b: ResultRow): number =>
  a.file === b.file ? a.line - b.line || a.ordinal - b.ordinal : a.file < b.file ? -1 : 1;

export function useResults(): Results {
  const known = useRef(new Map<string, ResultRow>());
  const [results, setResults] = useState<Results>({ rows: [], complete: false });
  useHostMessage('rows', ({ rows, removed, complete }) => {
    for (const key of removed) known.current.delete(key);
    for (const row of rows) known.current.set(row.key, row);
    setResults({ rows: [...known.current.values()].sort(byPlace), complete });
  });
  return results;
}

/** The keys that match a search. The host holds the material, so it does the searching. */
export function useSearch(search: string, rows: readonly ResultRow[]): Set<string> | undefined {
  const query = search.trim();
  const [matches, setMatches] = useState<Set<string>>();
  useHostMessage('matches', (message) => message.query === query && setMatches(new Set(message.keys)));
  useEffect(() => {
    if (query === '') return setMatches(undefined);
    const typing = setTimeout(() => post({ type: 'search', query }), 80);
    return () => clearTimeout(typing);
  }, [query, rows]);
  return matches;
}

/** The row that is open. One that has left the list is given as it last was. */
export interface Selected {
  row: ResultRow;
  isGone: boolean;
}

/**
 * A test that runs again drops its later results until it reaches them, so the choice outlives its row.
 * Where this page has never had the chosen row, `first` is chosen.
 */
export function useSelected(
  rows: readonly ResultRow[],
  key: string | undefined,
  first: ResultRow | undefined,
  select: (key: string) => void,
): Selected | undefined {
  const lastSeen = useRef<ResultRow>(undefined);
  const listed = rows.find((row) => row.key === key);
  const gone = !listed && lastSeen.current?.key === key ? lastSeen.current : undefined;
  const row = listed ?? gone ?? first;
  useEffect(() => {
    lastSeen.current = rows.length > 0 ? row : undefined;
    if (row && row.key !== key) select(row.key);
  });
  return row && { row, isGone: gone !== undefined };
}

/** A row with its detail. The pair that was on show stays until the next has arrived, so that nothing flickers. */
export function useDetail(row: ResultRow): { row: ResultRow; detail: ResultDetail } | undefined {
  const [loaded, setLoaded] = useState<{ row: ResultRow; detail: ResultDetail }>();
  useHostMessage('detail', ({ key, detail }) => key === row.key && setLoaded({ row, detail }));
  useEffect(() => post({ type: 'loadDetail', key: row.key }), [row]);
  return loaded;
}
