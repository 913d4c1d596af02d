import * as z from 'zod';
import { judgeCustom } from '../engine/custom-check.js';
import { judge } from '../engine/judge.js';
import type { RunOptions } from '../engine/judgement.js';
import type { JudgeInput } from '../records/input.js';
import type { Verdict } from '../records/verdict.js';
import { callback, filled, panelShape, parseGiven } from './arguments.js';
import { builtInCheckOf, type BuiltInMethod } from './built-in-checks.js';
import type { JudgeContext } from './context.js';
import { customPromptOf, type PromptView } from './custom-prompt.js';
import { jsonSchemaOf, parseResult, resultSchema } from './custom-schema.js';
import { failingOnNothing } from './returned-nothing.js';
import type { Session } from './session.js';

/** A method of `t.judge`. */
export type JudgeMethod = BuiltInMethod | 'check';

/** One call of a `t.judge` method, with its arguments checked. */
export interface Question {
  name: string;
  context: Required<JudgeContext>;
  jury?: unknown[];
  minScore?: number;
  /** The judge input, but for its conversation and its judges. */
  input: JudgeInput;
  /** Call it before any `await`, while the turn is still the current one. */
  ask(input: JudgeInput, session: Session, options: RunOptions): Promise<Verdict>;
}

const customSchema = z.strictObject({
  ...panelShape,
  schema: resultSchema,
  prompt: callback,
  assert: callback,
});

export function questionOf(method: JudgeMethod, args: unknown[]): Question {
  if (method !== 'check') {
    return {
      ...builtInCheckOf(method, args),
      ask: (input, _session, options) => judge(input, { ...options, explains: true }),
    };
  }
  const name = parseGiven(filled, args[0], 'The name of t.judge.check');
  const { schema, prompt, assert, context, jury, samples } = parseGiven(
    customSchema,
    args[1],
    't.judge.check',
  );
  const ownAssert = failingOnNothing(assert as (result: unknown) => unknown);
  return {
    name,
    context,
    jury,
    input: { rubric: [name], samples },
    async ask(input, session, options) {
      const { request = '' } = session.turnsToCheck().current;
      const conversation = session.thread.conversation(context);
      const { task, data } = await customPromptOf(
        prompt as (view: PromptView) => unknown,
        request,
        conversation,
      );
      const check = {
        name,
        input,
        task,
        data,
        schema: await jsonSchemaOf(schema),
        parse: (reply: unknown) => parseResult(schema, reply),
        assert: ownAssert,
      };
      return judgeCustom(check, options);
    },
  };
}
