import type { Settings } from '../../project/settings.js';
import { JudgeError } from '../../records/errors.js';
import type { OpenAiCompatibleName } from './chat-request.js';

/** The header that carries a key: a bearer token, unless the gateway wants its own, as Azure may. */
export function keyHeader(
  settings: Settings,
  name: OpenAiCompatibleName,
  key?: string,
): Record<string, string> {
  if (key === undefined) return {};
  const header = name === 'gateway' ? settings('JUDGE_API_KEY_HEADER') : undefined;
  if (!header || /^authorization$/i.test(header.value)) return { authorization: `Bearer ${key}` };
  if (/^[\w-]+$/.test(header.value)) return { [header.value]: key };
  throw new JudgeError(
    'INVALID_CONFIG',
    `JUDGE_API_KEY_HEADER (from ${header.source}) must be a header's name alone, such as api-key. The key itself goes in JUDGE_API_KEY.`,
  );
}
