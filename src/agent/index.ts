export { JudgeError } from '../records/errors.js';
export type { JudgeContext, TurnSpan } from './context.js';
export type { CustomPrompt, PromptView } from './custom-prompt.js';
export type {
  CustomCheckOptions,
  EvalDriver,
  JudgeCheckHandle,
  JudgeCheckOptions,
  JudgeChecks,
  ScoredOptions,
  ToolOrder,
} from './driver-types.js';
export { type Judge, judgeModel, judgeVariant } from './judges.js';
export type { AgentMessage, AgentToolCall, GivenToolCall, HistoryMessage } from './messages.js';
export {
  AgentEvalError,
  type AgentEvalReport,
  type CheckReport,
  type JudgeCheckReport,
  reportText,
} from './report.js';
export { type AgentEvalOptions, runAgentEval } from './run-agent-eval.js';
export type { AgentTurn, FunctionAgent, SdkAgent } from './session.js';
export type { ToolFilter } from './tool-checks.js';
