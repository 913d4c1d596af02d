import * as z from 'zod';
import { gradingSchema, tierSchema } from './input.js';
import type { JudgeProvider } from './provider.js';

const providerSchema = z.custom<JudgeProvider>(
  (value) => typeof (value as Partial<JudgeProvider> | null)?.complete === 'function',
  'expected a provider, which has a complete() method',
);

export const configSchema = z.strictObject({
  /** With no model named, installed Ollama models whose names contain one of these are preferred. */
  judgeModelHints: z.array(z.string().min(1)).optional(),
  /** The model id for each `tier`. */
  tierModels: z.partialRecord(tierSchema, z.string().min(1)).optional(),
  /** Custom providers by name: `gemini` serves the model ids that start with `gemini/`. */
  providers: z.record(z.string(), providerSchema).optional(),
  /** How each model id is graded. */
  judges: z
    .record(
      z.string(),
      z.strictObject({ grading: gradingSchema.optional(), cut: z.number().gt(0).lt(1).optional() }),
    )
    .optional(),
});
/** The policy in `config/aiJudge.config.ts`. */
export type JudgeConfig = z.infer<typeof configSchema>;

/** Gives `config/aiJudge.config.ts` its types. */
export function defineConfig(config: JudgeConfig): JudgeConfig {
  return config;
}
