import type { ReactNode } from 'react';
import type { JudgeReport } from '../../src/records/calibration.js';
import { Toggle } from '../controls/buttons.js';
import { type Cell, cells } from './cells.js';

interface MatrixProps {
  judge: JudgeReport;
  selected: Cell;
  onSelect: (cell: Cell) => void;
}

const rows = [
  ['Labelled pass', 'truePass', 'falseFail'],
  ['Labelled fail', 'falsePass', 'trueFail'],
] as const;
const tones = { truePass: 'pass', trueFail: 'pass', falsePass: 'fail', falseFail: 'error' };

/** Labels against verdicts. Each cell picks the cases that are listed. */
export function ConfusionMatrix({ judge, selected, onSelect }: MatrixProps): ReactNode {
  const others = (['errors', 'changed'] as const)
    .map((cell) => ({ cell, amount: judge.results.filter(cells[cell].holds).length }))
    .filter(({ amount }) => amount > 0);
  return (
    <>
      <table className="matrix" aria-label="Confusion matrix">
        <thead>
          <tr>
            <td />
            <th scope="col">Judge passed</th>
            <th scope="col">Judge failed</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([label, ...row]) => (
            <tr key={label}>
              <th scope="row" className="muted">
                {label}
              </th>
              {row.map((cell) => (
                <td key={cell}>
                  <button
                    type="button"
                    data-tone={judge[cell] > 0 ? tones[cell] : 'muted'}
                    aria-pressed={cell === selected}
                    onClick={() => onSelect(cell)}
                  >
                    <strong>{judge[cell].toLocaleString('en')}</strong> {cells[cell].title}
                  </button>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {others.length > 0 && (
        <div className="toggles">
          {others.map(({ cell, amount }) => (
            <Toggle key={cell} pressed={cell === selected} onClick={() => onSelect(cell)}>
              {cell === 'changed' ? 'Changed since the last run' : 'Errors'}{' '}
              <span className="muted">{amount}</span>
            </Toggle>
          ))}
        </div>
      )}
    </>
  );
}
