import { JudgeError } from '../../records/errors.js';
import type { AppLanguageModel } from '../../records/language-model.js';
import type { ProviderRequest, Tuning } from '../../records/provider.js';
import { imageCountOf } from '../prompt-parts.js';

/** What a provider tells of the request that it made. */
export interface SettingsAccount {
  /** Specification v2 names what it left out in `setting`, and later ones in `feature`. */
  warnings?: { type: string; feature?: string; setting?: string; message?: string }[];
  request?: { body?: unknown };
}

const warningWords: Record<keyof Tuning, RegExp> = {
  temperature: /temperature/i,
  reasoningEffort: /^reasoning$|effort|thinkingLevel/i,
  maxOutputTokens: /maxOutputTokens/i,
};

/** Only specification v4 has an option for effort. Before it each provider had its own, and reads no other's. */
export function effortOptions({ specificationVersion, provider }: AppLanguageModel, effort: string): object {
  if (specificationVersion === 'v4') return { reasoning: effort };
  const gemini = { thinkingConfig: { thinkingLevel: effort } };
  return {
    providerOptions: {
      [provider.replace(/\..*/s, '')]: { reasoningEffort: effort },
      openai: { reasoningEffort: effort },
      anthropic: { effort },
      google: gemini,
      vertex: gemini,
    },
  };
}

/** A provider drops what its model does not take, and at most warns of it. */
export function assertHonoured(
  model: AppLanguageModel,
  request: ProviderRequest,
  { warnings = [], request: sent }: SettingsAccount,
): void {
  const complaints = warnings
    .filter(({ type }) => type.startsWith('unsupported') || type === 'other')
    .map(({ feature, setting, message }) => feature ?? setting ?? message ?? '');
  if (imageCountOf(request) > 0 && complaints.some((complaint) => /image|file/i.test(complaint))) {
    throw new JudgeError('NO_VISION', `${request.model} left out an image. Use a vision model.`);
  }
  const { tuning = {} } = request;
  const dropped = (Object.keys(tuning) as (keyof Tuning)[]).find(
    (name) =>
      complaints.some((complaint) => warningWords[name].test(complaint)) ||
      (name === 'reasoningEffort' && model.specificationVersion !== 'v4' && !holdsEffort(sent?.body, tuning)),
  );
  if (!dropped) return;
  throw new JudgeError(
    'INVALID_CONFIG',
    `${request.model} does not take this ${dropped}. Remove it from that judge in the config file, or set it on the model with the provider's own options.`,
  );
}

/** A quotation mark in the material is escaped, so the material cannot match. */
function holdsEffort(body: unknown, { reasoningEffort }: Tuning): boolean {
  const json = (typeof body === 'string' ? body : JSON.stringify(body ?? {})).toLowerCase();
  const value = JSON.stringify(reasoningEffort).toLowerCase();
  return ['effort', 'thinkinglevel'].some((field) => json.includes(`${field}":${value}`));
}
