import { JudgeError } from '../records/errors.js';
import type { Setting, Settings } from './settings.js';

const cacheModes = ['on', 'off', 'only', 'refresh'] as const;
/** `only` replays and never calls. `refresh` always calls, and replaces what was cached. */
export type CacheMode = (typeof cacheModes)[number];

/** The longest delay that a Node timer can hold. */
const largestWholeSetting = 2 ** 31 - 1;

export function cacheModeOf(settings: Settings): CacheMode {
  const setting = settings('JUDGE_CACHE');
  if (!setting) return 'on';
  const mode = cacheModes.find((known) => known === setting.value.toLowerCase());
  if (!mode) throw invalid('JUDGE_CACHE', setting, `one of ${cacheModes.join(', ')}`);
  return mode;
}

/** The deadline of one request, counted from dispatch. */
export function timeoutMsOf(settings: Settings): number {
  return wholeNumber(settings, 'JUDGE_TIMEOUT_MS') ?? 180_000;
}

/** The user's cap on requests in flight to each provider. */
export function concurrencyOf(settings: Settings): number | undefined {
  return wholeNumber(settings, 'JUDGE_CONCURRENCY');
}

/** A setting that must be a whole number above zero. */
function wholeNumber(settings: Settings, name: string): number | undefined {
  const setting = settings(name);
  if (!setting) return undefined;
  const value = /^\d+$/.test(setting.value) ? Number(setting.value) : 0;
  if (value < 1 || value > largestWholeSetting) {
    throw invalid(name, setting, `a whole number from 1 to ${largestWholeSetting}, in digits alone`);
  }
  return value;
}

function invalid(name: string, { value, source }: Setting, expected: string): JudgeError {
  return new JudgeError('INVALID_CONFIG', `${name} is "${value}" (from ${source}). It must be ${expected}.`);
}
