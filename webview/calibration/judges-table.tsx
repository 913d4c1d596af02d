import type { ReactNode } from 'react';
import type { Agreement, CalibrationReport } from '../../src/records/calibration.js';
import { count, percent } from '../../src/records/wording.js';
import { Table } from '../controls/layout.js';
import { costText, duration, kappaText, shortModel } from '../format.js';

interface JudgesTableProps {
  report: CalibrationReport;
  selected: number;
  onSelect: (judge: number) => void;
}

/** The judges side by side, and the juries that their votes would make. */
export function JudgesTable({
  report: { reports, juries },
  selected,
  onSelect,
}: JudgesTableProps): ReactNode {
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
                  {shortModel(judge.judge)}
                </label>
              ) : (
                shortModel(judge.judge)
              )}
            </th>
            <Figures of={judge} />
            <td className="muted" title={costText(judge.cost)}>
              {judge.cost.calls === 0
                ? 'cached'
                : `${count(judge.cost.calls, 'call')} · ${duration(judge.cost.ms)}`}
            </td>
          </tr>
        ))}
        {juries.map((jury, index) => (
          <tr key={`jury ${index}`}>
            <th scope="row" className="muted" title={jury.judges.join(' + ')}>
              Jury of {jury.judges.map(shortModel).join(' + ')}
            </th>
            <Figures of={jury} />
            <td className="muted">from these votes</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function Figures({ of }: { of: Agreement }): ReactNode {
  const { accuracy, accuracyInterval, falsePass, trueFail, falsePassRate, falsePassRateUpper } = of;
  return (
    <>
      <td>
        {accuracy === null || !accuracyInterval ? (
          'nothing judged'
        ) : (
          <Interval
            value={accuracy}
            range={accuracyInterval}
            figure={percent(accuracy)}
            bounds={accuracyInterval.map((bound) => percent(bound)).join('–')}
          />
        )}
      </td>
      <td>{kappaText(of.kappa)}</td>
      <td data-tone="fail">
        {falsePassRate === null || falsePassRateUpper === null ? (
          'no case is labelled fail'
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
