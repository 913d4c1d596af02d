import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { View } from '../src/records/messages.js';
import type { ProbesView as Probes } from '../src/records/report.js';
import { CalibrationView } from './calibration/calibration-view.js';
import { CaseReview } from './calibration/case-review.js';
import { cells } from './calibration/cells.js';
import { RunGate } from './calibration/run-gate.js';
import { useCalibration } from './calibration/use-calibration.js';
import { IconButton } from './controls/buttons.js';
import { Notice } from './controls/layout.js';
import { post, readOnly, useHostMessage } from './host/host.js';
import { useKeptState } from './host/kept-state.js';
import { ProbesView } from './results/probes-view.js';
import { type ResultsState, ResultsView } from './results/results-view.js';
import { useResults } from './results/use-results.js';

/** The report: its tabs, and the state that must outlive a switch between them. */
export function ReportPage(): ReactNode {
  const [keptView, setView] = useKeptState<View>('view', 'results');
  const [shownSerial, setShownSerial] = useKeptState('serial', 0);
  const [resultsState, setResultsState] = useKeptState<ResultsState>('results', { search: '', filters: [] });
  const [problems, setProblems] = useState<string[]>([]);
  const [probes, setProbes] = useState<Probes>();
  const view = keptView === 'probes' && !probes ? 'results' : keptView;
  const results = useResults();
  const calibration = useCalibration();
  useHostMessage('problems', (message) => setProblems(message.problems));
  useHostMessage('probes', (message) => setProbes(message.probes));
  useHostMessage('show', ({ serial, view, key }) => {
    if (serial === shownSerial) return;
    setShownSerial(serial);
    setView(view);
    if (view === 'results') setResultsState({ search: '', filters: [], selected: key });
    else if (view !== 'probes') calibration.setFocus({ run: key, judge: 0, cell: 'falsePass' });
  });

  const { cell } = calibration.focus;
  const reviewed = view === 'review' ? cell : 'falsePass';
  const tabs: [View, string, number | undefined][] = [
    ['results', 'Results', results.rows.length],
    ['calibration', 'Calibration', undefined],
    ['review', cells[reviewed].title, calibration.judge?.results.filter(cells[reviewed].holds).length],
  ];
  if (probes) tabs.push(['probes', 'Probes', probes.findings.length]);
  const open = (next: View): void => {
    if (next === 'review' && view !== next) calibration.setFocus({ ...calibration.focus, cell: 'falsePass' });
    setView(next);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && tabs.at((tabs.findIndex(([name]) => name === view) + step) % tabs.length)?.[0];
    if (!next) return;
    event.preventDefault();
    open(next);
    document.getElementById(`tab-${next}`)?.focus();
  };

  return (
    <>
      <header className="bar">
        <h1 className="visually-hidden">Judge Lens report</h1>
        <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
          {tabs.map(([name, title, amount]) => (
            <button
              key={name}
              id={`tab-${name}`}
              type="button"
              role="tab"
              aria-selected={name === view}
              tabIndex={name === view ? 0 : -1}
              onClick={({ detail: clicks }) => {
                open(name);
                // After a click, the arrow keys belong to the view and not to the tabs.
                if (clicks > 0) document.getElementById('view')?.focus();
              }}
            >
              {title}
              {amount ? <span className="badge">{amount.toLocaleString('en')}</span> : null}
            </button>
          ))}
        </div>
        <div className="bar-end">
          {readOnly ? (
            <span className="muted">Judge Lens</span>
          ) : (
            <IconButton
              icon="export"
              label="Export Report"
              onClick={() => post({ type: 'run', action: 'exportReport' })}
            />
          )}
        </div>
      </header>
      <main>
        {problems.length > 0 && (
          <div className="banner">
            <Notice tone="error">
              {problems[0]}
              {problems.length > 1 && ` (And ${problems.length - 1} more.)`}
            </Notice>
          </div>
        )}
        <div id="view" role="tabpanel" tabIndex={-1} aria-labelledby={`tab-${view}`}>
          {view === 'results' && (
            <ResultsView results={results} state={resultsState} setState={setResultsState} />
          )}
          {view === 'probes' && probes && <ProbesView probes={probes} />}
          {view === 'calibration' && (
            <RunGate calibration={calibration}>
              {(run) => <CalibrationView {...run} onReview={() => setView('review')} />}
            </RunGate>
          )}
          {view === 'review' && (
            <RunGate calibration={calibration}>{(run) => <CaseReview {...run} />}</RunGate>
          )}
        </div>
      </main>
    </>
  );
}
