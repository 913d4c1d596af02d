export { judgeResponse } from './matchers/judge-response.js';
export { registerProvider } from './project/provider-registry.js';
export { defineConfig, type JudgeConfig } from './records/config.js';
export { JudgeError, type JudgeErrorCode } from './records/errors.js';
export type { Grading, Image, JudgeInput, JudgeOptions, Tier, ToolCall } from './records/input.js';
export type {
  JudgeProvider,
  ModelFacts,
  PromptMessage,
  PromptPart,
  ProviderReply,
  ProviderRequest,
} from './records/provider.js';
export type { Cost, Criterion, Verdict, Vote } from './records/verdict.js';
export type { CalibrateOptions } from './calibration/calibrate.js';
export { calibrate } from './calibration/lazy-calibrate.js';
export { loadDataset } from './calibration/dataset/read.js';
export type {
  Agreement,
  CalibrationProgress,
  CalibrationReport,
  CaseResult,
  Gates,
  JudgeReport,
  JudgeSpec,
} from './records/calibration.js';
export type { Dataset, DatasetCase, Label } from './records/dataset.js';
export { findJudge, namedJudge } from './calibration/setup/find-judge.js';
