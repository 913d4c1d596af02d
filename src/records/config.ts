import * as z from 'zod';
import { gradingSchema, tierSchema } from './input.js';
import { type AppLanguageModel, isLanguageModel } from './language-model.js';
import { type JudgeProvider, tuningSchema } from './provider.js';

const providerSchema = z.custom<JudgeProvider>(
  (value) => typeof (value as Partial<JudgeProvider> | null)?.complete === 'function',
  'expected a provider, which has a complete() method',
);

const judgeEntrySchema = z.strictObject({
  /** A model id, another judge's name, or an AI SDK `LanguageModel`. Without it, the entry's key is the model id. */
  model: z
    .custom<string | AppLanguageModel>(
      (value) => (typeof value === 'string' ? value.trim() !== '' : isLanguageModel(value)),
      'expected a model id, or an AI SDK LanguageModel from ai 6 or 7',
    )
    .optional(),
  grading: gradingSchema.optional(),
  /** The probability above which a direct judge's requirement is met. */
  cut: z.number().gt(0).lt(1).optional(),
  ...tuningSchema.shape,
});
/** A model and the way that it is asked. */
export type JudgeEntry = z.infer<typeof judgeEntrySchema>;

const judgesSchema = z.record(z.string(), judgeEntrySchema).superRefine((judges, context) => {
  for (const [name, entry] of Object.entries(judges)) {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', path: [name], message });
    // An unset variable would otherwise make the name an id, and send it to the gateway.
    if ('model' in entry && entry.model === undefined) refuse('its model is undefined');
    // Or `local/x` could stand for a hosted model.
    if (entry.model !== undefined && !/^[^\s/,]([^/,]*[^\s/,])?$/.test(name))
      refuse('a judge with a model of its own needs a name with no slash or comma');
  }
});

export const configSchema = z.strictObject({
  /** With no model named, installed Ollama models whose names contain one of these are preferred. */
  judgeModelHints: z.array(z.string().min(1)).optional(),
  /** The judge for each `tier`. */
  tierModels: z.partialRecord(tierSchema, z.string().min(1)).optional(),
  /** Custom providers by name: `gemini` serves the model ids that start with `gemini/`. */
  providers: z.record(z.string(), providerSchema).optional(),
  /** Judges by name, which stand wherever a model id does. An entry with no `model` configures the id that is its key. */
  judges: judgesSchema.optional(),
});
/** The policy in `config/aiJudge.config.ts`. */
export type JudgeConfig = z.infer<typeof configSchema>;

/** Gives `config/aiJudge.config.ts` its types. */
export function defineConfig(config: JudgeConfig): JudgeConfig {
  return config;
}
