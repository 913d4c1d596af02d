import { judgeResponse } from 'judge-lens';
import type { CreateJudge } from './tool.js';

export const createJudge: CreateJudge = (_job, meter) => async (input) => {
  const { pass, cost } = await judgeResponse(input);
  meter.outputTokens += cost.outputTokens ?? 0;
  return pass;
};
