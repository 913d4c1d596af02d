import type { ReactNode } from 'react';
import type { Agreement, CalibrationReport, JudgeReport } from '../../src/records/calibration.js';
import { count, percent } from '../../src/records/wording.js';
import { Table } from '../controls/layout.js';
import { costText, duration, kappaText } from '../format.js';
import { gapOf, nameIn } from './coverage.js';

interface JudgesTableProps {
  report: CalibrationReport;
  selected: number;
  onSelect: (judge: number) => void;
}

/** The judges side by side, and the juries that their votes would make. */
export function JudgesTable({ report, selected, onSelect }: JudgesTableProps): ReactNode {
  const { reports, juries } = report;
  return (
    <Table label="Judges" className="judges">
      <thead>
        <tr>
          <th scope="col">Judge</th>
          <th scope="col">Accuracy, with its 95% interval</th>
          <th scope="col" title="Agreement beyond chance: 0 is guessing, and 1 is perfect">
            Kappa
          </th>
          <th scope="col">False passes, with the rate's upper bound</th>
          <th scope="col">Cost</th>
        </tr>
      </thead>
      <tbody>
        {reports.map((judge, index) => (
          <tr key={index}>
            <th scope="row" title={judge.judge}>
              {reports.length > 1 ? (
                <label className="with-icon">
                  <input
                    type="radio"
                    name="judge"
                    checked={index === selected}
                    onChange={() => onSelect(index)}
                  />
                  {nameIn(report, judge.judge)}
                </label>
              ) : (
                nameIn(report, judge.judge)
              )}
              {judge.judged > 0 && judge.judged < report.cases && (
                <p className="muted">
                  only {judge.judged} of {report.cases} judged
                </p>
              )}
            </th>
            <Figures of={judge} cases={report.cases} whyNone={gapOf(report, judge)?.title} />
            <td className="muted" title={costText(judge.cost)}>
              {spentBy(judge)}
            </td>
          </tr>
        ))}
        {juries.map((jury, index) => (
          <tr key={`jury ${index}`}>
            <th scope="row" className="muted" title={jury.judges.join(' + ')}>
              Jury of {jury.judges.map((name) => nameIn(report, name)).join(' + ')}
            </th>
            <Figures of={jury} cases={report.cases} />
            <td className="muted">from these votes</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

/** A call that errored is in no cost, so no call does not always mean a replay. */
function spentBy({ cost, judged, errors }: JudgeReport): string {
  if (cost.calls > 0) return `${count(cost.calls, 'call')} · ${duration(cost.ms)}`;
  return judged > 0 && errors === 0 ? 'cached' : '–';
}

interface FiguresProps {
  of: Agreement;
  cases: number;
  whyNone?: string;
}

function Figures({ of, cases, whyNone = 'Nothing was measured' }: FiguresProps): ReactNode {
  const { accuracy, accuracyInterval, falsePass, trueFail, falsePassRate, falsePassRateUpper } = of;
  if (accuracy === null || !accuracyInterval) return <td colSpan={3}>{whyNone}</td>;
  return (
    <>
      <td data-label="Accuracy">
        <Interval
          value={accuracy}
          range={accuracyInterval}
          figure={percent(accuracy)}
          bounds={accuracyInterval.map((bound) => percent(bound)).join('–')}
        />
      </td>
      <td data-label="Kappa">{kappaText(of.kappa)}</td>
      <td data-label="False passes" data-tone="fail">
        {falsePassRate === null || falsePassRateUpper === null ? (
          `no ${of.judged < cases ? 'judged ' : ''}case is labelled fail`
        ) : (
          <Interval
            value={falsePassRate}
            range={[falsePassRate, falsePassRateUpper]}
            figure={`${falsePass} of ${falsePass + trueFail}`}
            bounds={`up to ${percent(falsePassRateUpper)}`}
          />
        )}
      </td>
    </>
  );
}

interface IntervalProps {
  value: number;
  range: [number, number];
  figure: string;
  bounds: string;
}

/** A figure on a scale from 0 to 100%, with the range that the cases leave open. */
function Interval({ value, range: [low, high], figure, bounds }: IntervalProps): ReactNode {
  return (
    <span className="interval">
      <strong>{figure}</strong>
      <span className="muted">{bounds}</span>
      <span className="interval-scale" aria-hidden>
        <span className="interval-range" style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }} />
        <span className="interval-point" style={{ left: `${value * 100}%` }} />
      </span>
    </span>
  );
}
