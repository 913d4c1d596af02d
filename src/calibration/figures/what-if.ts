import { roundScore, scoredParts } from '../../engine/score.js';
import type { CaseVerdict, CutAdvice, JudgeReport } from '../../records/calibration.js';
import type { DatasetCase } from '../../records/dataset.js';
import type { Criterion, Vote } from '../../records/verdict.js';
import { agreementOf, confusionOf, type Pair } from './agreement.js';

/** A case that a judge answered. */
export interface JudgedCase extends Pair {
  labelled: DatasetCase;
  verdict: CaseVerdict;
}

/** A case's label, and the threshold or cut at which its verdict turns. */
interface Tipping {
  expected: boolean;
  point: number;
}

const folds = 5;
const cuts = Array.from({ length: 99 }, (_, index) => (index + 1) / 100);

/** The highest value that a strict majority of the panel reaches. An errored vote reaches none. */
function majorityValue(votes: readonly Vote[], valueOf: (vote: Vote) => number): number {
  const values = votes.map((vote) => (vote.criteria ? valueOf(vote) : -1)).sort((a, b) => b - a);
  return values[Math.floor(votes.length / 2)] ?? -1;
}

/** What each `minScore` that makes a difference would give, from the votes already cast. */
export function thresholdsOf(cases: readonly JudgedCase[]): JudgeReport['thresholds'] {
  if (cases.length === 0) return [];
  const tippings = cases.map(({ expected, verdict }) => ({
    expected,
    point: majorityValue(verdict.votes, ({ score = 0 }) => score),
  }));
  return [...new Set([100, ...tippings.map(({ point }) => point)])]
    .filter((minScore) => minScore > 1)
    .sort((a, b) => a - b)
    .map((minScore) => ({
      minScore,
      ...agreementOf(tippings.map(({ expected, point }) => ({ expected, actual: point >= minScore }))),
    }));
}

/** The cut that best fits the labels, if the judge is one direct model and each label has two cases or more. */
export function cutAdviceOf(cases: readonly JudgedCase[]): CutAdvice | undefined {
  const votes = cases.flatMap(({ verdict }) => verdict.votes).filter((vote) => vote.criteria);
  const { model, modelId, cut: current } = votes[0] ?? {};
  if (current === undefined || votes.some((vote) => vote.model !== model || vote.cut !== current))
    return undefined;

  // Dealing by label and then by material keeps both labels in every fold, whatever the file's order.
  const tippings = cases
    .toSorted((a, b) => +a.expected - +b.expected || (a.labelled.key < b.labelled.key ? -1 : 1))
    .map(({ expected, verdict, labelled }) => ({
      expected,
      point: majorityValue(verdict.votes, ({ criteria = [] }) =>
        Math.min(...scoredParts(criteria).map((part) => decidingProbability(part, labelled.input.minScore))),
      ),
    }));
  const passed = tippings.filter(({ expected }) => expected).length;
  if (Math.min(passed, tippings.length - passed) < 2) return undefined;

  const heldOut = Array.from({ length: folds }, (_, fold) =>
    heldTo(
      tippings.filter((_, index) => index % folds === fold),
      bestCut(tippings.filter((_, index) => index % folds !== fold)),
    ),
  ).flat();
  const suggested = bestCut(tippings);
  return {
    current,
    suggested,
    crossValidated: agreementOf(heldOut),
    improves: suggested !== current && fitOf(heldOut) > fitOf(cases),
    // A whole entry, pasted over a named judge, would lose its model.
    configLine: modelId
      ? `grading: "direct", cut: ${suggested}, // in judges[${JSON.stringify(model)}]`
      : `judges: { ${JSON.stringify(model)}: { grading: "direct", cut: ${suggested} } },`,
  };
}

/** The probability of the last criterion that a part of a vote needs in order to reach `minScore`. */
function decidingProbability(part: readonly Criterion[], minScore: number = 100): number {
  const probabilities = part.map(({ probability, met }) => probability ?? +met).sort((a, b) => b - a);
  if (minScore === 0) return 1;
  return (
    probabilities.find((_, index) => roundScore((100 * (index + 1)) / probabilities.length) >= minScore) ?? 1
  );
}

function heldTo(tippings: readonly Tipping[], cut: number): Pair[] {
  return tippings.map(({ expected, point }) => ({ expected, actual: point > cut }));
}

/** Balanced accuracy, scaled to a whole number. Plain accuracy would favour passing all of a mostly passing set. */
function fitOf(pairs: readonly Pair[]): number {
  const { truePass, trueFail, falsePass, falseFail } = confusionOf(pairs);
  return truePass * (trueFail + falsePass) + trueFail * (truePass + falseFail);
}

/** Of the cuts that fit best, the middle one, which is furthest from the cases on either side. */
function bestCut(tippings: readonly Tipping[]): number {
  const fits = cuts.map((cut) => fitOf(heldTo(tippings, cut)));
  const bestFit = Math.max(...fits);
  const best = cuts.filter((_, index) => fits[index] === bestFit);
  return best[Math.floor(best.length / 2)] as number;
}
