import type { CalibrationReport, CalibrationRun, JudgeReport, Scope } from '../records/calibration.js';
import { type Dataset, type DatasetCase, defaultDatasetFile } from '../records/dataset.js';
import { compareJudges, estimateJuries } from './figures/between-judges.js';
import { judgeReportOf } from './figures/judge-report.js';
import { casesIn, countedCases } from './scope.js';
import { isStarterCase } from './setup/starter-dataset.js';
import { count, excerpt } from '../records/wording.js';

/**
 * Works out a run's whole report from its recorded verdicts and the labels that the datasets have now, with no call.
 * Cases are matched by material, so they may have been moved or renamed. `datasets` are in the run's order.
 */
export function reportOf(run: CalibrationRun, datasets: readonly Dataset[]): CalibrationReport {
  const { gates, judges, ...facts } = run;
  const all = datasets.flatMap(({ cases }) => cases);
  const own = all.filter((labelled) => !isStarterCase(labelled));
  const counted = countedCases(datasets, gates);
  const reviewed = counted.map(({ labelled }) => labelled);
  const cases = casesIn(counted, run.scope);
  const reports = judges.map((judge) => judgeReportOf(judge, cases, gates));
  const { status, summary } = conclude(reports, cases.length, reviewed.length);
  return {
    ...facts,
    cases: cases.length,
    modelLabelled: cases.filter(({ labelled }) => labelled.modelLabelled).length,
    unreviewed: own.filter((labelled) => !labelled.reviewed).length,
    status,
    summary: summary + scopeNotice(run.scope, cases.length, reviewed.length),
    notices: [
      ...datasets.flatMap(({ notices }) => notices),
      ...starterNotices(all.length - own.length, own.length),
      ...labelNotices(reviewed, own.length),
      ...visionNotices(reports),
    ],
    reports,
    comparisons: compareJudges(reports),
    juries: estimateJuries(reports),
  };
}

function conclude(
  reports: JudgeReport[],
  cases: number,
  reviewed: number,
): Pick<CalibrationReport, 'status' | 'summary'> {
  const unmeasured = (why: string): Pick<CalibrationReport, 'status' | 'summary'> => ({
    status: 'unmeasured',
    summary: `Could not measure: ${why}.`,
  });
  if (reviewed === 0) return unmeasured('there is no reviewed case of your own');
  if (cases === 0) return unmeasured('there are more shards than cases');
  const short = reports.filter(({ judged }) => judged < cases);
  if (short.length > 0) {
    return unmeasured(
      short.map(({ judge, judged }) => `${judged} of ${cases} judged by ${judge}`).join('; '),
    );
  }
  const gates = reports.flatMap((report) => report.gates);
  const unmet = gates.filter(({ met }) => !met).length;
  if (unmet > 0) return { status: 'failed', summary: `${unmet} of ${count(gates.length, 'gate')} not met.` };
  return { status: 'met', summary: gates.length > 0 ? 'Every gate is met.' : 'Measured, with no gate set.' };
}

function scopeNotice({ shard }: Scope, cases: number, reviewed: number): string {
  if (cases === reviewed) return '';
  const part = shard ? `shard ${shard.index}/${shard.total}` : 'a limited run';
  return ` This is ${part}: it covers only ${cases} of ${reviewed} labelled cases.`;
}

function starterNotices(starters: number, own: number): string[] {
  if (starters === 0) return [];
  return [
    own > 0
      ? `The figures leave out ${count(starters, 'starter case')} from "judge-lens init".`
      : `These are only the starter cases from "judge-lens init", which are model-labelled and about an invented ferry line, so they meet no gate. For cases of your own, run your tests and then "judge-lens calibrate --harvest ${defaultDatasetFile}".`,
  ];
}

/** A test can give a screenshot a judge of its own, and its harvested case cannot. */
function visionNotices(reports: readonly JudgeReport[]): string[] {
  return reports.some(({ results }) => results.some(({ error }) => error?.code === 'NO_VISION'))
    ? [
        'Every case goes to the judge being measured, whichever model its test named. Move the cases with images to a dataset of their own, and measure a vision model on that.',
      ]
    : [];
}

function labelNotices(reviewed: readonly DatasetCase[], total: number): string[] {
  const notices: string[] = [];
  const byModel = reviewed.filter((labelled) => labelled.modelLabelled && !isStarterCase(labelled)).length;
  if (byModel > 0) notices.push(`No person has checked the ${count(byModel, 'model-labelled case')}.`);
  const harvested = reviewed.filter(({ judgeSaid }) => judgeSaid);
  if (harvested.length > 0 && reviewed.length < total) {
    notices.push(
      'Only part of a harvest is reviewed. If that part is the least certain cases, or only those that were flipped, these figures understate the judge.',
    );
  } else if (
    harvested.length > 0 &&
    harvested.length === total &&
    harvested.every((one) => one.expected === one.judgeSaid)
  ) {
    notices.push(
      "Every label is a judge's own verdict, confirmed. Its agreement with them means something only if each was really checked.",
    );
  }
  const firsts = new Map<string, DatasetCase>();
  const repeats = reviewed.flatMap((labelled) => {
    const question = `${labelled.key} ${labelled.input.minScore ?? 100}`;
    const first = firsts.get(question);
    if (!first) firsts.set(question, labelled);
    return first ? { first, labelled, clashes: first.expected !== labelled.expected } : [];
  });
  const shown = repeats.find(({ clashes }) => clashes) ?? repeats[0];
  if (shown) {
    const which = [shown.labelled, shown.first]
      .map(({ name, line }) => `"${excerpt(name)}" (line ${line})`)
      .join(' repeats ');
    notices.push(
      `The same material is counted again in ${count(repeats.length, 'case')}, which makes the intervals too narrow: ${which}${shown.clashes ? ' with the opposite label' : ''}.`,
    );
  }
  return notices;
}
