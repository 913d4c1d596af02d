import type { Agreement, GroupAgreement, JudgeReport } from '../../records/calibration.js';
import { pValue } from '../../records/wording.js';
import { type Confusion, fisherP, kappaOf, significance, upperBound, wilsonInterval } from './statistics.js';

/** Whether the person passed something, and whether the judge did. */
export interface Pair {
  expected: boolean;
  actual: boolean;
}

export function confusionOf(pairs: readonly Pair[]): Confusion {
  const confusion = { truePass: 0, trueFail: 0, falsePass: 0, falseFail: 0 };
  for (const { expected, actual } of pairs) {
    if (expected === actual) confusion[actual ? 'truePass' : 'trueFail']++;
    else confusion[actual ? 'falsePass' : 'falseFail']++;
  }
  return confusion;
}

export function agreementOf(pairs: readonly Pair[]): Agreement {
  const confusion = confusionOf(pairs);
  const { truePass, trueFail, falsePass } = confusion;
  const judged = pairs.length;
  const failed = trueFail + falsePass;
  return {
    judged,
    ...confusion,
    accuracy: judged === 0 ? null : (truePass + trueFail) / judged,
    accuracyInterval: judged === 0 ? null : wilsonInterval(truePass + trueFail, judged),
    kappa: kappaOf(confusion),
    falsePassRate: failed === 0 ? null : falsePass / failed,
    falsePassRateUpper: failed === 0 ? null : upperBound(falsePass, failed),
  };
}

/** The agreement under each name, worst first. */
export function agreementByName(pairs: readonly (Pair & { name: string })[]): GroupAgreement[] {
  const groups = new Map<string, Pair[]>();
  for (const pair of pairs) {
    const group = groups.get(pair.name) ?? [];
    groups.set(pair.name, group);
    group.push(pair);
  }
  return [...groups]
    .map(([name, group]) => ({ name, ...agreementOf(group) }))
    .sort((a, b) => b.falsePass - a.falsePass || b.falseFail - a.falseFail);
}

/** Whether a judge does better than one that ignores the material. */
export function chanceOf(agreement: Agreement): JudgeReport['chance'] {
  if (agreement.kappa === null) {
    const summary =
      'Agreement cannot be told from chance: that takes judged cases of both labels, pass and fail.';
    return { p: null, beaten: false, summary };
  }
  const p = fisherP(agreement);
  const beaten = p < significance;
  const summary = beaten
    ? `Agreement is better than chance (${pValue(p)}).`
    : `Agreement cannot be told from chance (${pValue(p)}): the judge is poor at these cases, or they are too few to show otherwise.`;
  return { p, beaten, summary };
}
