import type { JudgeModel } from '../../providers/judge-model.js';
import type { Answer, Check } from '../../records/cache-entry.js';
import { JudgeError } from '../../records/errors.js';
import type { Style } from '../../records/input.js';
import type { Prompt, ProviderReply } from '../../records/provider.js';
import type { Cost } from '../../records/verdict.js';
import type { Evidence } from '../evidence.js';
import type { Material } from '../material.js';

/** What one vote is asked. */
export interface Task {
  material: Material;
  checklist: readonly Check[];
  referenceAnswer?: string;
  sample: number;
  style?: Style;
}

/** A model to ask, and the list on which each call's cost is noted. */
export interface Caller {
  model: JudgeModel;
  signal: AbortSignal;
  costs: Cost[];
}

/** A way of asking a model for exactly one answer per check. */
export interface Grader {
  /** Every prompt that `grade` sends first, before any repair or second question. The cache key is made of these. */
  prompts(task: Task): Prompt[];
  grade(task: Task, caller: Caller, evidence: Evidence): Promise<Answer[]>;
  /** Whether `grade` could have given this answer. A cached one that it could not is asked for again. */
  accepts(check: Check, answer: Answer, evidence: Evidence): boolean;
}

/** The first sample is the model's best answer, and each later one is a real draw. */
export function samplingOf(sample: number): Pick<Prompt, 'temperature' | 'seed'> {
  return sample === 0 ? { temperature: 0 } : { temperature: 0.8, seed: sample };
}

/** Makes one call, and notes its cost. */
export async function call({ model, signal, costs }: Caller, prompt: Prompt): Promise<ProviderReply> {
  const reply = await model.ask(prompt, signal);
  costs.push({ calls: 1, ms: reply.ms, ...reply.usage });
  if (reply.stop === 'refusal') {
    const reason = reply.refusalReason ? ` (${reply.refusalReason})` : '';
    throw new JudgeError(
      'REFUSED',
      `${model.id} refused to judge this material${reason}. Use another judge for this assertion.`,
    );
  }
  return reply;
}
