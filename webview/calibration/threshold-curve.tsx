import type { ReactNode } from 'react';
import type { JudgeReport } from '../../src/records/calibration.js';
import { percent } from '../../src/records/wording.js';

const series = [
  ['accuracy', 'Accuracy'],
  ['falsePassRate', 'False-pass rate'],
] as const;
const ticks = [0, 25, 50, 75, 100];

/** What holding every case to one `minScore` would give. Scores come in steps, and so does the curve. */
export function ThresholdCurve({ thresholds }: Pick<JudgeReport, 'thresholds'>): ReactNode {
  const steps = thresholds.map((step, index) => {
    const from = thresholds[index - 1]?.minScore ?? 1;
    const words = `minScore ${from + 1} to ${step.minScore}: accuracy ${percent(step.accuracy)}, false-pass rate ${percent(step.falsePassRate)}`;
    return { ...step, from, words };
  });
  const pathOf = (figure: (typeof series)[number][0]): string =>
    steps
      .flatMap((step) => {
        const share = step[figure];
        return share === null ? [] : [step.from, step.minScore].map((x) => `${x},${100 - share * 100}`);
      })
      .join(' ');

  return (
    <figure className="curve">
      <svg role="img" aria-label={steps.map(({ words }) => words).join('; ')}>
        {ticks.map((tick) => (
          <g key={tick}>
            <line x2="100%" y1={`${tick}%`} y2={`${tick}%`} />
            <text x={-8} y={`${100 - tick}%`} dy={4} textAnchor="end">
              {tick}%
            </text>
            <text x={`${tick}%`} y="100%" dy={16} textAnchor="middle">
              {tick}
            </text>
          </g>
        ))}
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          {series.map(([figure]) => (
            <polyline key={figure} data-series={figure} points={pathOf(figure)} />
          ))}
          {steps.map(({ from, minScore, words }) => (
            <rect key={from} x={from} width={minScore - from} height={100}>
              <title>{words}</title>
            </rect>
          ))}
        </svg>
      </svg>
      <figcaption>
        {series.map(([figure, name]) => (
          <span key={figure} className="with-icon">
            <span className="swatch" data-series={figure} />
            {name}
          </span>
        ))}
        <code>minScore</code>
      </figcaption>
    </figure>
  );
}
