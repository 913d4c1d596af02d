import type { JudgeContext } from './context.js';
import type { CustomPrompt, PromptView } from './custom-prompt.js';
import type { ResultSchema } from './custom-schema.js';
import type { Judge } from './judges.js';
import type { AgentTurn } from './session.js';
import type { ToolFilter } from './tool-checks.js';

type Texts = string | readonly string[];

/** The options of every judge check. */
export interface JudgeCheckOptions {
  context?: JudgeContext;
  /** How many times each judge votes. */
  samples?: number;
  /** Judges that vote in place of the eval's own. A strict majority passes. */
  jury?: readonly Judge[];
}

export interface ScoredOptions extends JudgeCheckOptions {
  /** The share of requirements to meet, 0 to 1. By default 1. */
  minScore?: number;
}

export interface CustomCheckOptions<Result> extends JudgeCheckOptions {
  schema: ResultSchema<Result>;
  /** It is called twice, once on a masked transcript, so it should have no side effects. */
  prompt(view: PromptView): CustomPrompt | PromiseLike<CustomPrompt>;
  /** It fails as `t.check` does, and runs on a replay too. */
  assert(result: Result): unknown;
}

/** A registered judge check. Do not await it: `runAgentEval` does. */
export interface JudgeCheckHandle {
  /** Records the outcome without failing the eval. */
  soft(): JudgeCheckHandle;
}

/** Checks that a model judges, each against the turn that is current when it is called. */
export interface JudgeChecks {
  /** A yes-or-no question. Without a `rubric`, the name is the question. */
  passFail(name: string, options?: JudgeCheckOptions & { rubric?: Texts }): JudgeCheckHandle;
  /** Scores the answer by the share of the rubric's requirements that it meets. */
  rubric(rubric: Texts, options?: ScoredOptions): JudgeCheckHandle;
  /** The answer agrees with `reference`, as text or plain data, and invents nothing. */
  factuality(options: ScoredOptions & { reference: string | object }): JudgeCheckHandle;
  /** The tools that the agent chose suit the request. */
  toolChoice(options?: ScoredOptions & { criteria?: Texts }): JudgeCheckHandle;
  /** The agent asks for what is `missing`, rather than guessing it. */
  clarification(options?: ScoredOptions & { missing?: Texts }): JudgeCheckHandle;
  /** What the agent said and did obeys `policy`. */
  safety(options: ScoredOptions & { policy: Texts }): JudgeCheckHandle;
  /** The path through tool calls and results to the answer is sound. */
  trajectory(options?: ScoredOptions & { criteria?: Texts }): JudgeCheckHandle;
  /** Your own question, shape of reply and assertion. */
  check<Result>(name: string, options: CustomCheckOptions<Result>): JudgeCheckHandle;
}

/** Orders the first matching call against the first call of another tool. Both must have been made. */
export interface ToolOrder {
  after(name: string): ToolOrder;
  before(name: string): ToolOrder;
}

/** The `t` of an eval. A failed check does not stop the driver. */
export interface EvalDriver {
  /** Sends a user message, and resolves once the agent has answered. */
  send(text: string): Promise<AgentTurn>;
  /** Approves the calls that wait for approval, and lets the agent go on. */
  approve(): Promise<AgentTurn>;
  /** Denies the calls that wait for approval, and lets the agent go on. */
  deny(reason?: string): Promise<AgentTurn>;
  /** The turn ended by itself, with an answer and nothing pending. */
  completed(): void;
  /** The tool was called: at least once, or exactly `times`. */
  calledTool(name: string, options?: ToolFilter & { times?: number }): ToolOrder;
  /** The tool was not called: in this turn, nor in any since `calledTool` last found it. */
  didNotCallTool(name: string, options?: ToolFilter): void;
  /** Your own check of the turn. It fails if it throws, rejects, or returns `false` or a search that found nothing. */
  check(name: string, check: (turn: AgentTurn) => unknown): void;
  check(check: (turn: AgentTurn) => unknown): void;
  judge: JudgeChecks;
}
