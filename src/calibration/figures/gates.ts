import type { Agreement, GateResult, Gates } from '../../records/calibration.js';
import { percent } from '../../records/wording.js';

interface Rule {
  figure: string;
  bound: 'at least' | 'at most';
  valueOf(agreement: Agreement): number | null;
  show(value: number): string;
  /** Why the figure can be undefined. */
  needs: string;
  /** The worst that the figure could plausibly be on other cases like these. */
  worstOf?(agreement: Agreement): number | null;
}

const showShare = (share: number): string => percent(share, 2);
const needsFails = 'it needs a case labelled fail';

const rules: Record<keyof Gates, Rule> = {
  minAccuracy: {
    figure: 'accuracy',
    bound: 'at least',
    valueOf: ({ accuracy }) => accuracy,
    show: showShare,
    needs: 'it needs a judged case',
  },
  minKappa: {
    figure: 'kappa',
    bound: 'at least',
    valueOf: ({ kappa }) => kappa,
    show: (kappa) => String(Number(kappa.toFixed(4))),
    needs: 'it needs cases of both labels',
  },
  maxFalsePass: {
    figure: 'the number of false passes',
    bound: 'at most',
    // With nothing that should fail, a judge that passes everything would meet this gate.
    valueOf: ({ falsePass, falsePassRate }) => (falsePassRate === null ? null : falsePass),
    show: String,
    needs: needsFails,
  },
  maxFalsePassRate: {
    figure: 'the false-pass rate',
    bound: 'at most',
    valueOf: ({ falsePassRate }) => falsePassRate,
    worstOf: ({ falsePassRateUpper }) => falsePassRateUpper,
    show: showShare,
    needs: needsFails,
  },
};

/** Holds a judge to each gate. No gate is met by an undefined figure, or by one that leaves cases out. */
export function checkGates(gates: Gates, agreement: Agreement, cases: number): GateResult[] {
  return (Object.keys(rules) as (keyof Gates)[]).flatMap((gate) => {
    const limit = gates[gate];
    if (limit === undefined) return [];
    const rule = rules[gate];
    const value = rule.valueOf(agreement);
    const isWhole = agreement.judged === cases;
    const met = isWhole && value !== null && (rule.bound === 'at least' ? value >= limit : value <= limit);
    const found = !isWhole
      ? `unknown (${agreement.judged} of ${cases} judged)`
      : value === null
        ? `undefined (${rule.needs})`
        : rule.show(value);
    const worst = rule.worstOf?.(agreement) ?? 0;
    const doubt =
      met && worst > limit ? ` on these cases, which are too few to rule out ${percent(worst)}` : '';
    return {
      gate,
      limit,
      value,
      met,
      summary: `${rule.figure} must be ${rule.bound} ${rule.show(limit)}, and is ${found}${doubt}`,
    };
  });
}
