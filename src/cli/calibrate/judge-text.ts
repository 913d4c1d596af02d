import { count, excerpt, percent } from '../../records/wording.js';
import type {
  Agreement,
  CaseResult,
  CutAdvice,
  GroupAgreement,
  JudgeReport,
} from '../../records/calibration.js';
import { costText, errorLines, firstOf, table } from '../layout.js';

const mostCases = 25;
const mostRows = 12;

export const agreementHeader = ['right', 'accuracy (95% interval)', 'kappa', 'false pass', 'false fail'];

export function agreementCells(agreement: Agreement): (string | number)[] {
  const { accuracy, accuracyInterval, kappa, falsePass, falseFail } = agreement;
  if (!accuracyInterval) return [rightText(agreement), 'not measured', '-', '-', '-'];
  const interval = ` (${rangeText(accuracyInterval)})`;
  return [rightText(agreement), percent(accuracy) + interval, kappaText(kappa), falsePass, falseFail];
}

const rightText = ({ truePass, trueFail, judged }: Agreement): string => `${truePass + trueFail}/${judged}`;
const rangeText = ([low, high]: [number, number]): string => `${percent(low)} to ${percent(high)}`;
const kappaText = (kappa: number | null): string => kappa?.toFixed(2) ?? 'undefined';

function headline(agreement: Agreement): string {
  const { accuracy, kappa, falsePass, falseFail } = agreement;
  return `${percent(accuracy)} accuracy (${rightText(agreement)}), kappa ${kappaText(kappa)}, false pass ${falsePass}, false fail ${falseFail}`;
}

/** One judge: its headline, its mistakes with the false passes first, and then what the figures mean. */
export function judgeLines(report: JudgeReport, files: readonly string[]): string[] {
  const { judge, judged, results, requirements, thresholds } = report;
  const part = `${judged} of ${results.length} judged`;
  if (!report.accuracyInterval) return [`${judge}: ${part}`, ...errorLines(results)];
  const wrong = (actual: string): CaseResult[] =>
    results.filter((one) => one.actual === actual && one.expected !== actual);
  return [
    `${judge}: ${judged < results.length ? `only ${part}; of those, ` : ''}${headline(report)}`,
    ...firstOf(wrong('pass'), mostCases, (result) => mistakeLines(result, files)),
    ...firstOf(wrong('fail'), mostCases, (result) => mistakeLines(result, files)),
    ...errorLines(results),
    '',
    `  The true accuracy is likely ${rangeText(report.accuracyInterval)} (95% interval).`,
    `  ${falsePassText(report)}`,
    `  ${report.chance.summary}`,
    `  Cost: ${costText(report.cost)}.`,
    ...changeLines(report),
    '',
    ...table(
      [
        ['', 'judge passed', 'judge failed'],
        ['labelled pass', report.truePass, report.falseFail],
        ['labelled fail', report.falsePass, report.trueFail],
      ],
      '  ',
    ),
    ...groupLines('tag', report.tags),
    ...(requirements
      ? groupLines('requirement', [
          { name: 'all that are labelled', ...requirements.overall },
          ...requirements.each.filter(isWorthARow),
        ])
      : []),
    ...(thresholds.length > 1
      ? groupLines(
          'minScore for every case',
          thresholds.map((row) => ({ ...row, name: String(row.minScore) })).reverse(),
        )
      : []),
    ...(report.cut ? cutLines(report.cut) : []),
  ];
}

/** A requirement that was asked once or twice and always answered rightly says little. */
function isWorthARow({ judged, accuracy }: GroupAgreement): boolean {
  return judged > 2 || accuracy !== 1;
}

function mistakeLines(
  { name, actual, score, verdict, letThrough = [], dataset, line }: CaseResult,
  files: readonly string[],
): string[] {
  const criteria = verdict?.criteria ?? [];
  const shown =
    actual === 'pass'
      ? letThrough.flatMap((index) => criteria[index] ?? [])
      : criteria.filter(({ met }) => !met);
  return [
    `  FALSE ${actual.toUpperCase()}  ${excerpt(name)} — judged ${score}/100 (${files[dataset]}:${line})`,
    ...shown
      .slice(0, 4)
      .map(
        ({ criterion, why }) =>
          `      ${actual === 'pass' ? 'let through by' : 'unmet'}: ${excerpt(criterion)} — ${excerpt(why, 240)}`,
      ),
  ];
}

function falsePassText({
  falsePass,
  trueFail,
  falsePassRate,
  falsePassRateUpper,
  moreFailsNeeded,
  errors,
}: JudgeReport): string {
  const found =
    falsePassRate === null
      ? `No ${errors > 0 ? 'judged ' : ''}case is labelled fail, so nothing is known about false passes.`
      : `It passed ${falsePass} of the ${falsePass + trueFail} that should fail (${percent(falsePassRate)}); the true rate is likely at most ${percent(falsePassRateUpper, 1)}.`;
  if (moreFailsNeeded === 0) return found;
  const more = count(moreFailsNeeded, 'more failed case');
  return (falsePassRate ?? 0) < 0.05
    ? `${found} ${more}, all caught, would bring that bound under 5%.`
    : `${found} A bound under 5% would take ${more}, all caught, so improve the judge or the rubrics first.`;
}

function changeLines({ previous, judge, results }: JudgeReport): string[] {
  const compared = results.filter(({ before, verdict }) => before && verdict);
  if (!previous || compared.length === 0) return [];
  const changed = compared.filter(({ before, actual }) => before !== actual);
  const since = `the last run${previous.judge === judge ? '' : `, which used ${previous.judge}`}`;
  return [
    `  ${changed.length} of ${count(compared.length, 'verdict')} changed since ${since}.`,
    ...firstOf(
      changed,
      mostCases,
      ({ name, before, actual, expected }) =>
        `    ${actual === expected ? 'now right' : 'NOW WRONG'}  ${excerpt(name)} (${before} → ${actual})`,
    ),
  ];
}

function groupLines(heading: string, groups: readonly GroupAgreement[]): string[] {
  if (groups.length === 0) return [];
  const rows = groups.slice(0, mostRows).map((group) => [excerpt(group.name, 50), ...agreementCells(group)]);
  return [
    '',
    ...table([[heading, ...agreementHeader], ...rows], '  '),
    ...firstOf(groups, mostRows, () => []),
  ];
}

function cutLines({ current, suggested, crossValidated, improves, configLine }: CutAdvice): string[] {
  if (suggested === current)
    return ['', `  The present cut, ${current}, is the one that best fits these labels.`];
  return [
    '',
    `  The cut that best fits these labels is ${suggested}; it is now ${current}.`,
    `  Cross-validated, a fitted cut gives ${headline(crossValidated)}.`,
    improves
      ? '  That beats the present cut. To set it, in config/aiJudge.config.ts:'
      : '  That is no better than the present cut, so keep it. The line for config/aiJudge.config.ts would be:',
    `    ${configLine}`,
  ];
}
