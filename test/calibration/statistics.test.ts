import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { agreementOf, chanceOf } from '../../src/calibration/figures/agreement.js';
import { fisherP, mcNemarMidP, trialsToBound, upperBound } from '../../src/calibration/figures/statistics.js';
import { percent } from '../../src/records/wording.js';

const agreementFrom = ([truePass, falsePass, falseFail, trueFail]) =>
  agreementOf([
    ...Array(truePass).fill({ expected: true, actual: true }),
    ...Array(falsePass).fill({ expected: false, actual: true }),
    ...Array(falseFail).fill({ expected: true, actual: false }),
    ...Array(trueFail).fill({ expected: false, actual: false }),
  ]);

// From statsmodels' proportion_confint, scikit-learn's cohen_kappa_score, and SciPy's beta.ppf and fisher_exact.
// The first row is GPT-4's confusion counts on WiCE (Kamoi et al., 2023).
test.each([
  [[18, 19, 4, 59], 0.6784561698, 0.8415673412, 0.4616104869, 0.3366155883, 1.535808397e-6, 476],
  [[10, 0, 0, 9], 0.8318207759, 1, 1, 0.2831288356, 1.082508822e-5, 50],
  [[7, 1, 0, 7], 0.7018347013, 0.9881331045, 0.8672566372, 0.4706794086, 0.001243201243, 85],
  [[3, 5, 6, 2], 0.1416464385, 0.5559564417, -0.375, 0.9466244995, 0.9797202797, 201],
  [[810, 10, 90, 90], 0.8798480368, 0.9170905564, 0.5901639344, 0.1637176233, 5.172564792e-65, 236],
  [[4000, 1000, 1000, 4000], 0.7920456034, 0.8077239975, 0.6, 0.2095334097, 0, 16045],
  [[5, 5, 0, 0], 0.2365930905, 0.7634069095, 0, 1, 1, 203],
  [[26, 24, 24, 26], 0.4231657777, 0.6153544824, 0.04, 0.6045879647, 0.4208076694, 621],
])('the figures of %j match the reference libraries', (counts, low, high, kappa, upper, p, more) => {
  const agreement = agreementFrom(counts);
  expect(agreement).toMatchObject({
    accuracyInterval: [expect.closeTo(low, 9), expect.closeTo(high, 9)],
    kappa: expect.closeTo(kappa, 9),
    falsePassRateUpper: expect.closeTo(upper, 9),
  });
  expect(Math.abs(fisherP(agreement) - p)).toBeLessThanOrEqual(p * 1e-8);
  expect(chanceOf(agreement).beaten).toBe(p < 0.05);
  expect(trialsToBound(counts[1], counts[1] + counts[3], 0.05)).toBe(more);
});

// SciPy's binomtest p-value, less binom.pmf of the observed count.
test.each([
  [5, 0, 0.03125],
  [4, 0, 0.0625],
  [47, 19, 0.0005216127568],
  [3, 9, 0.09228515625],
  [1, 0, 0.5],
  [520, 480, 0.2061073108],
  [0, 0, 1],
])("McNemar's mid-p of %i wins to %i is %f", (wins, losses, p) => {
  expect(mcNemarMidP(wins, losses)).toBeCloseTo(p, 9);
});

test('with no false pass, bounds of 10%, 5% and 1% take 29, 59 and 299 failed cases', () => {
  expect([0.1, 0.05, 0.01].map((target) => trialsToBound(0, 0, target))).toEqual([29, 59, 299]);
});

test('a figure with nothing behind it is null', () => {
  expect(agreementFrom([0, 0, 0, 0])).toMatchObject({ accuracy: null, accuracyInterval: null, kappa: null });
  expect(agreementFrom([7, 0, 1, 0])).toMatchObject({
    kappa: null,
    falsePassRate: null,
    falsePassRateUpper: null,
  });
});

test('intervals hold their estimates, and the cases still needed are the fewest that do', async () => {
  const some = fc.integer({ min: 1, max: 60 });
  await fc.assert(
    fc.property(fc.tuple(some, fc.nat(20), fc.nat(20), some), (counts) => {
      const { accuracy, accuracyInterval, falsePassRate, falsePassRateUpper, falsePass, trueFail } =
        agreementFrom(counts);
      expect(accuracyInterval[0]).toBeLessThan(accuracy);
      expect(accuracyInterval[1]).toBeGreaterThanOrEqual(accuracy);
      expect(falsePassRateUpper).toBeGreaterThan(falsePassRate);
      const more = trialsToBound(falsePass, falsePass + trueFail, 0.05);
      expect(upperBound(falsePass, falsePass + trueFail + more)).toBeLessThan(0.05);
      if (more > 0)
        expect(upperBound(falsePass, falsePass + trueFail + more - 1)).toBeGreaterThanOrEqual(0.05);
    }),
    { seed: 4 },
  );
});

test('one mistake in thousands is never shown as 100% or 0%', () => {
  expect([0.9999, 0.0001, 1, 0].map((share) => percent(share))).toEqual(['99.99%', '0.01%', '100%', '0%']);
});
