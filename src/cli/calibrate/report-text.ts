import { count, percent } from '../../records/wording.js';
import type { CalibrationReport, JudgeReport } from '../../records/calibration.js';
import { table } from '../layout.js';
import { agreementCells, agreementHeader, judgeLines } from './judge-text.js';
import { reviewHelp } from './review-help.js';

/** The judges side by side, under a header row. */
export function judgeRows(reports: readonly JudgeReport[]): (string | number)[][] {
  return [
    ['judge', ...agreementHeader, 'false-pass rate at most', 'errors', 'calls', 'tokens', 'seconds'],
    ...reports.map(({ cost: { calls, ms, inputTokens = 0, outputTokens = 0 }, ...report }) => [
      report.judge,
      ...agreementCells(report),
      percent(report.falsePassRateUpper, 1),
      report.errors,
      calls,
      inputTokens + outputTokens,
      (ms / 1000).toFixed(1),
    ]),
  ];
}

/** A whole report for the terminal. `files` name its datasets as the user would type them. */
export function reportLines(report: CalibrationReport, files: readonly string[]): string[] {
  const { reports, comparisons, juries } = report;
  const measured = report.cases > 0 ? reports : [];
  const juryRows = juries.map((jury) => [jury.judges.join(' + '), ...agreementCells(jury)]);
  const sections = [
    [`${files.join(', ')}: ${count(report.cases, 'case')}`],
    ...measured.map((judge) => judgeLines(judge, files)),
    measured.length > 1 ? table(judgeRows(measured)) : [],
    comparisons.map(({ summary }) => summary),
    juries.length > 0
      ? [
          'As juries, from the votes above and at no cost:',
          ...table([['jury', ...agreementHeader], ...juryRows], '  '),
        ]
      : [],
    [...report.notices.map((notice) => `Note: ${notice}`), ...reviewHelp(report.unreviewed, files)],
    [
      ...measured.flatMap(({ judge, gates }) =>
        gates.map(({ met, summary }) => `${met ? 'Gate met    ' : 'GATE NOT MET'}  ${judge}: ${summary}`),
      ),
      report.summary,
    ],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}
