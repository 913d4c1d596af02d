import { type ReactNode, useMemo } from 'react';
import type { ResultRow } from '../../src/records/report.js';
import { scoreText } from '../../src/records/wording.js';
import { Toggle } from '../controls/buttons.js';
import { Icon, OutcomeIcon } from '../controls/icon.js';
import { EmptyState, Spinner } from '../controls/layout.js';
import { Split } from '../controls/split.js';
import { Button } from '../controls/toolkit.js';
import { RowContent, VirtualList } from '../controls/virtual-list.js';
import { post, readOnly } from '../host/host.js';
import { ResultPane } from './result-pane.js';
import { SearchBox } from './search-box.js';
import { type Results, useSearch, useSelected } from './use-results.js';

const filters = {
  Failed: (row) => row.outcome === 'fail',
  Errored: (row) => row.outcome === 'error' && !row.notRun,
  'Split votes': (row) => row.split,
  Changed: (row) => row.changed,
} satisfies Record<string, (row: ResultRow) => boolean>;
type Filter = keyof typeof filters;

/** What the person has narrowed the list to, and picked from it. */
export interface ResultsState {
  search: string;
  filters: Filter[];
  selected?: string;
}

interface ResultsViewProps {
  results: Results;
  state: ResultsState;
  setState: (state: ResultsState) => void;
}

export function ResultsView({ results: { rows, complete }, state, setState }: ResultsViewProps): ReactNode {
  const matches = useSearch(state.search, rows);
  const found = useMemo(() => (matches ? rows.filter(({ key }) => matches.has(key)) : rows), [rows, matches]);
  const shown = useMemo(
    () =>
      state.filters.length > 0
        ? found.filter((row) => state.filters.some((name) => filters[name](row)))
        : found,
    [found, state.filters],
  );
  const select = (key: string): void => setState({ ...state, selected: key });
  // Until every row is here, the first failure is not known.
  const first = complete
    ? (shown.find((row) => row.outcome !== 'pass' && !row.notRun) ?? shown[0])
    : undefined;
  // A result that a re-judge moves out of the filter stays open, so that the person sees what changed.
  const selected = useSelected(rows, state.selected, first, select);

  if (rows.length === 0) return complete ? <NoResults /> : <Spinner label="Reading results…" />;
  const toggle = (name: Filter): void => {
    const others = state.filters.filter((other) => other !== name);
    setState({ ...state, filters: others.length < state.filters.length ? others : [...others, name] });
  };
  const passed = rows.filter(({ outcome, stale }) => outcome === 'pass' && !stale).length;
  const notRun = rows.filter((row) => row.notRun).length;

  const side = (showPane: () => void): ReactNode => (
    <>
      <SearchBox list="results" value={state.search} onInput={(search) => setState({ ...state, search })}>
        <div className="toggles" role="group" aria-label="Filters">
          {(Object.keys(filters) as Filter[]).map((name) => (
            <Toggle key={name} pressed={state.filters.includes(name)} onClick={() => toggle(name)}>
              {name} <span className="muted">{found.filter(filters[name]).length.toLocaleString('en')}</span>
            </Toggle>
          ))}
        </div>
      </SearchBox>
      {shown.length > 0 ? (
        <VirtualList
          id="results"
          label="Results"
          rows={shown}
          selected={selected?.row.key}
          onSelect={select}
          onOpen={readOnly ? showPane : (key) => post({ type: 'goToResult', key })}
          openOnClick={readOnly}
        >
          {(row) => <Row row={row} oneFile={rows[0]?.file === rows.at(-1)?.file} />}
        </VirtualList>
      ) : (
        <EmptyState icon="filter" title="No result matches">
          <Button onClick={() => setState({ ...state, search: '', filters: [] })}>Clear Filters</Button>
        </EmptyState>
      )}
      <p className="side-foot muted" role="status">
        {shown.length < rows.length && `${shown.length.toLocaleString('en')} of `}
        {rows.length.toLocaleString('en')} {rows.length === 1 ? 'result' : 'results'}
        {complete ? ` · ${passed.toLocaleString('en')} passed` : ' so far…'}
        {complete && notRun > 0 && ` · ${notRun.toLocaleString('en')} not run`}
      </p>
    </>
  );
  return (
    <Split listName="results" side={side}>
      {selected && <ResultPane {...selected} />}
    </Split>
  );
}

function Row({ row, oneFile }: { row: ResultRow; oneFile: boolean }): ReactNode {
  const place = oneFile ? `Line ${row.line}` : `${row.file.slice(row.file.lastIndexOf('/') + 1)}:${row.line}`;
  return (
    <RowContent
      icon={
        row.notRun ? (
          <Icon name="circle-large-outline" tone="muted" label="Not run" />
        ) : row.stale ? (
          <Icon name="history" tone="muted" label="Stale" />
        ) : (
          <OutcomeIcon outcome={row.outcome} />
        )
      }
      title={row.title}
      description={row.line > 0 ? `${place} · ${row.summary}` : row.summary}
      trailing={
        <>
          {row.negated && <span className="tag">not</span>}
          {row.soft && <span className="tag">soft</span>}
          {row.misquoted && <Icon name="quote" tone="error" label="A quote was not found" />}
          {row.split && <Icon name="repo-forked" label="Split votes" />}
          {row.changed && <Icon name="arrow-swap" label="Changed since the last run" />}
          {row.score !== undefined && scoreText(row.score, row.agent)}
        </>
      }
    />
  );
}

function NoResults(): ReactNode {
  return (
    <EmptyState icon="beaker" title="No results yet">
      <p>
        Run a test that calls a judge matcher, such as <code>toPassRubric()</code>.{' '}
        {readOnly ? 'Then write this report again.' : 'Each verdict appears here as it arrives.'}
      </p>
      {!readOnly && (
        <Button primary onClick={() => post({ type: 'run', action: 'setUpProject' })}>
          Set Up Project
        </Button>
      )}
    </EmptyState>
  );
}
