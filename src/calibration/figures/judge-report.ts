import { modeChecksOf } from '../../engine/checklist/mode-checks.js';
import { holdTo } from '../../engine/tally.js';
import type { CaseAnswer, CaseResult, Gates, JudgeReport, JudgeRun } from '../../records/calibration.js';
import { type DatasetCase, labelOf } from '../../records/dataset.js';
import { toErrorRecord } from '../../records/errors.js';
import type { PlacedCase } from '../scope.js';
import { agreementByName, agreementOf, chanceOf, type Pair } from './agreement.js';
import { checkGates } from './gates.js';
import { trialsToBound } from './statistics.js';
import { cutAdviceOf, type JudgedCase, thresholdsOf } from './what-if.js';

/** The false-pass rate that a dataset should be large enough to rule out. */
const falsePassTarget = 0.05;

/** One judge's recorded answers, held against the labels and thresholds that the cases have now. */
export function judgeReportOf(
  { answers, ...facts }: JudgeRun,
  cases: readonly PlacedCase[],
  gates: Gates,
): JudgeReport {
  const byMaterial = new Map(answers.map((answer) => [answer.key, answer]));
  const results: CaseResult[] = [];
  const judged: JudgedCase[] = [];
  for (const { dataset, labelled } of cases) {
    const recorded = byMaterial.get(labelled.key);
    if (!recorded) continue;
    const { name, ref, index, line, expected } = labelled;
    const answer = atThreshold(recorded, labelled);
    const { verdict } = answer;
    const actual = verdict ? labelOf(verdict) : 'error';
    const result: CaseResult = {
      name,
      expected,
      actual,
      score: verdict?.score ?? null,
      dataset,
      ref,
      index,
      line,
      ...answer,
    };
    results.push(result);
    if (!verdict) continue;
    const pair = { labelled, verdict, expected: expected === 'pass', actual: verdict.pass };
    judged.push(pair);
    if (pair.actual && !pair.expected) result.letThrough = letThrough(pair);
  }
  const agreement = agreementOf(judged);
  const requirements = judged.flatMap(requirementPairs);
  return {
    ...facts,
    ...agreement,
    errors: results.length - judged.length,
    pending: cases.length - results.length,
    moreFailsNeeded: trialsToBound(
      agreement.falsePass,
      agreement.falsePass + agreement.trueFail,
      falsePassTarget,
    ),
    chance: chanceOf(agreement),
    tags: agreementByName(
      judged.flatMap(({ labelled, expected, actual }) =>
        labelled.tags.map((name) => ({ name, expected, actual })),
      ),
    ),
    requirements:
      requirements.length > 0
        ? { overall: agreementOf(requirements), each: agreementByName(requirements) }
        : undefined,
    thresholds: thresholdsOf(judged),
    cut: cutAdviceOf(judged),
    gates: checkGates(gates, agreement, cases.length),
    results,
  };
}

function atThreshold(answer: CaseAnswer, { input }: DatasetCase): CaseAnswer {
  if (!answer.verdict) return answer;
  try {
    const { input: material, ...verdict } = holdTo({ ...answer.verdict, input }, input.minScore);
    // A verdict that only the threshold turned says nothing about a change in the judge.
    return { ...answer, verdict, before: verdict.pass === answer.verdict.pass ? answer.before : undefined };
  } catch (error) {
    // At another threshold, a vote that errored can become the deciding one.
    return { ...answer, verdict: undefined, error: toErrorRecord(error) };
  }
}

/** The labelled requirements beside the judge's answers, unless a prose rubric was split into another number. */
function requirementPairs({ labelled, verdict }: JudgedCase): (Pair & { name: string; index: number })[] {
  const { requirements, input } = labelled;
  if (!requirements) return [];
  const linesUp =
    Array.isArray(input.rubric) ||
    verdict.criteria.length - modeChecksOf(input).length === requirements.length;
  return (linesUp ? verdict.criteria : []).flatMap(({ criterion, met }, index) => {
    const expected = requirements[index];
    return typeof expected === 'boolean' ? { name: criterion, index, expected, actual: met } : [];
  });
}

/** With no labels to go by, a direct judge's weakest yes is the suspect, or a quote that it made up, or else every yes. */
function letThrough(falsePass: JudgedCase): number[] {
  const known = requirementPairs(falsePass).filter(({ expected, actual }) => actual && !expected);
  const met = falsePass.verdict.criteria
    .map((criterion, index) => ({ ...criterion, index }))
    .filter(({ met }) => met);
  const weakest = Math.min(...met.map(({ probability = 1 }) => probability));
  const doubtful = met.filter(({ probability, quote }) => probability === weakest || quote?.found === false);
  const suspects: { index: number }[] = known.length > 0 ? known : doubtful.length > 0 ? doubtful : met;
  return suspects.map(({ index }) => index);
}
