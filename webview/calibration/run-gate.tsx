import type { ReactNode } from 'react';
import type { CalibrationReport, JudgeReport } from '../../src/records/calibration.js';
import { EmptyState, Spinner } from '../controls/layout.js';
import { Button, Dropdown } from '../controls/toolkit.js';
import { post, readOnly } from '../host/host.js';
import type { Calibration } from './use-calibration.js';

/** A run that could be read, and the judge in focus. */
export interface ShownRun extends Pick<Calibration, 'focus' | 'setFocus'> {
  runKey: string;
  title: string;
  report: CalibrationReport;
  judge: JudgeReport;
  /** Chooses among the runs, where there are several. */
  picker: ReactNode;
}

/** Shows its children once there is a run, and until then says what to do. */
export function RunGate({
  calibration,
  children,
}: {
  calibration: Calibration;
  children: (run: ShownRun) => ReactNode;
}): ReactNode {
  const { loaded, judge, focus, setFocus } = calibration;
  if (!loaded) return <Spinner label="Reading calibration runs…" />;
  const { runs, shown } = loaded;
  if (!shown) return <NoRun />;
  const picker = runs.length > 1 && (
    <Dropdown
      label="Run"
      options={runs.map(({ key, title }) => [key, title])}
      value={shown.key}
      onChange={(run) => setFocus({ run, judge: 0, cell: 'falsePass' })}
    />
  );
  if (!shown.report || !judge) {
    return (
      <EmptyState icon="warning" title={`Cannot read ${shown.title}`}>
        <p className="words">{shown.problem}</p>
        {picker}
      </EmptyState>
    );
  }
  return children({
    runKey: shown.key,
    title: shown.title,
    report: shown.report,
    judge,
    focus,
    setFocus,
    picker,
  });
}

function NoRun(): ReactNode {
  return (
    <EmptyState icon="dashboard" title="This judge has not been measured">
      <p>
        Calibration holds a judge's verdicts against your own labels, and finds the bad responses that it
        passes.{' '}
        {readOnly ? (
          <>
            Run <code>judge-lens calibrate</code>, then write this report again.
          </>
        ) : (
          'Harvest cases from your tests, review their labels, then calibrate.'
        )}
      </p>
      {!readOnly && (
        <div className="actions">
          <Button onClick={() => post({ type: 'run', action: 'harvest' })}>Harvest</Button>
          <Button onClick={() => post({ type: 'run', action: 'reviewLabels' })}>Review Labels</Button>
          <Button primary onClick={() => post({ type: 'run', action: 'calibrate' })}>
            Calibrate
          </Button>
        </div>
      )}
    </EmptyState>
  );
}
