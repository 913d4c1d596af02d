import { assertions, type GradingResult, loadApiProvider } from 'promptfoo';
import type { RecordedInput } from '../../../src/records/input.js';
import { contextOf, exchangeTextOf, questionOf, responseOf, rubricOf } from './flat-text.js';
import type { CreateJudge } from './tool.js';

export const createJudge: CreateJudge = async ({ url, model }, meter) => {
  const provider = await loadApiProvider(`openai:chat:${model}`, {
    options: { config: { apiBaseUrl: url, apiKey: 'none', maxRetries: 0 } },
  });
  const grade = (input: RecordedInput): Promise<GradingResult> => {
    if (input.referenceAnswer !== undefined)
      return assertions.matchesFactuality(questionOf(input), input.referenceAnswer, responseOf(input), {
        provider,
      });
    // Its `context-faithfulness` takes minutes a case on a small model, so grounding is asked as a rubric.
    const rubric =
      input.context === undefined
        ? rubricOf(input)
        : `Every claim in the assistant's reply is supported by this context:\n${contextOf(input)}`;
    // `llm-rubric` does not send the user's message, so that goes in the graded text.
    return assertions.matchesLlmRubric(rubric, exchangeTextOf(input), { provider });
  };
  return async (input) => {
    const { pass, reason, metadata, tokensUsed } = await grade(input);
    meter.outputTokens += tokensUsed?.completion ?? 0;
    if (metadata?.graderError) throw new Error(reason);
    return pass;
  };
};
