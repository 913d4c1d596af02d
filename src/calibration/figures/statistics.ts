import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';

/** The chance of a wrong claim that every interval and test here accepts. */
export const significance = 0.05;
/** The normal quantile that leaves that much in its two tails. */
const z = 1.959963984540054;

/** Labels against verdicts. */
export interface Confusion {
  truePass: number;
  trueFail: number;
  falsePass: number;
  falseFail: number;
}

/** Wilson's 95% interval. */
export function wilsonInterval(hits: number, total: number): [number, number] {
  const centre = hits + z ** 2 / 2;
  const reach = z * Math.sqrt((hits * (total - hits)) / total + z ** 2 / 4);
  const scale = total + z ** 2;
  return [hits === 0 ? 0 : (centre - reach) / scale, hits === total ? 1 : (centre + reach) / scale];
}

/** Clopper and Pearson's one-sided 95% upper bound. */
export function upperBound(hits: number, total: number): number {
  return hits === total ? 1 : betaQuantile(1 - significance, hits + 1, total - hits);
}

/** How many more trials, none of them a hit, bring `upperBound` under `target`. */
export function trialsToBound(hits: number, total: number, target: number): number {
  const isEnough = (more: number): boolean => binomialCdf(hits, total + more, target) < significance;
  let [tooFew, enough] = [-1, 1];
  while (!isEnough(enough)) enough *= 2;
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (isEnough(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** Cohen's kappa. With labels of one kind it is 0 or 0/0 whatever the judge does, so it is undefined. */
export function kappaOf({ truePass, trueFail, falsePass, falseFail }: Confusion): number | null {
  const [passed, failed] = [truePass + falseFail, trueFail + falsePass];
  if (passed === 0 || failed === 0) return null;
  const byChance = (truePass + falsePass) * failed + (trueFail + falseFail) * passed;
  return (2 * (truePass * trueFail - falsePass * falseFail)) / byChance;
}

/** McNemar's two-sided mid-p, from how often each of two judges alone was right. */
export function mcNemarMidP(wins: number, losses: number): number {
  if (wins === losses) return 1;
  const fewer = Math.min(wins, losses);
  return binomialCdf(fewer, wins + losses, 0.5) + binomialCdf(fewer - 1, wins + losses, 0.5);
}

/** Fisher's exact test, one-sided: how often the same verdicts, dealt out at random, would agree this well. */
export function fisherP({ truePass, trueFail, falsePass, falseFail }: Confusion): number {
  const passed = truePass + falseFail;
  const failed = trueFail + falsePass;
  const passes = truePass + falsePass;
  const logFactorials = [0];
  for (let n = 1, sum = 0; n <= passed + failed; n++) logFactorials.push((sum += Math.log(n)));
  const logFactorial = (n: number): number => logFactorials[n] as number;
  const logChoose = (n: number, k: number): number => logFactorial(n) - logFactorial(k) - logFactorial(n - k);
  let p = 0;
  for (let right = truePass; right <= Math.min(passed, passes); right++) {
    p += Math.exp(
      logChoose(passed, right) + logChoose(failed, passes - right) - logChoose(passed + failed, passes),
    );
  }
  return Math.min(1, p);
}
