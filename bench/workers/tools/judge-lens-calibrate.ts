import { writeFileSync } from 'node:fs';
import { calibrate } from 'judge-lens';
import type { CreateJudge } from './tool.js';

/** Hands over the whole set at once, which lets Judge Lens choose the order. */
export const createJudge: CreateJudge = ({ inputs }, meter) => {
  const cases = inputs.map((input, index) => ({ name: String(index), input, expected: 'pass' }));
  writeFileSync('cases.json', JSON.stringify(cases));
  let running: ReturnType<typeof calibrate> | undefined;
  return async (input) => {
    const [report] = (await (running ??= calibrate({ datasets: ['cases.json'] }))).reports;
    meter.outputTokens = report?.cost.outputTokens ?? 0;
    const result = report?.results[inputs.indexOf(input)];
    if (result?.actual !== 'pass' && result?.actual !== 'fail') throw new Error('It gave no verdict.');
    return result.actual === 'pass';
  };
};
