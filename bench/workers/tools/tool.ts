import type { RecordedInput } from '../../../src/records/input.js';

export type ToolName = 'judge-lens' | 'judge-lens-calibrate' | 'promptfoo' | 'autoevals' | 'openai';

export interface Job {
  tool: ToolName;
  /** An OpenAI-compatible base URL. Judge Lens takes its own from the environment. */
  url: string;
  model: string;
  /** The model's template has no tools, so a forced tool call must be sent as a JSON schema. */
  toolsAsSchema?: boolean;
  concurrency: number;
  /** For one request. */
  deadlineMs: number;
  inputs: RecordedInput[];
}

/** What a tool reports of its own calls. */
export interface Meter {
  outputTokens: number;
}

/** Resolves to whether the input passes, and rejects when the tool could not tell. */
export type Judge = (input: RecordedInput) => Promise<boolean>;
export type CreateJudge = (job: Job, meter: Meter) => Judge | Promise<Judge>;

export interface JobResult extends Meter {
  /** In the order of the inputs. */
  outcomes: (boolean | { error: string })[];
  /** From the first call to the last verdict. */
  seconds: number;
  firstVerdictSeconds: number;
}
