import type { Prompt, ProviderRequest, Tuning } from '../records/provider.js';

/** The settings that were chosen, in a fixed order, or nothing if there are none. */
export function chosenTuning({ temperature, reasoningEffort, maxOutputTokens }: Tuning): Tuning | undefined {
  const chosen = Object.entries({ temperature, reasoningEffort, maxOutputTokens }).filter(
    ([, value]) => value !== undefined,
  );
  return chosen.length > 0 ? Object.fromEntries(chosen) : undefined;
}

/** A prompt as this judge is to be asked it. */
export function tuned(prompt: Prompt, chosen: Tuning | undefined): Omit<ProviderRequest, 'model' | 'signal'> {
  if (!chosen) return prompt;
  const tuning = chosenTuning({
    ...chosen,
    // Later samples are draws. At 0 they would be one vote counted several times.
    ...(chosen.temperature === 0 && { temperature: prompt.temperature }),
    // One token is under any cap.
    ...(prompt.firstTokenProbabilities && { maxOutputTokens: undefined }),
  });
  return {
    ...prompt,
    tuning,
    temperature: tuning?.temperature ?? prompt.temperature,
    maxTokens: tuning?.maxOutputTokens ?? prompt.maxTokens,
  };
}
