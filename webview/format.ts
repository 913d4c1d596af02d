import type { Cost } from '../src/records/verdict.js';
import { count } from '../src/records/wording.js';

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

export function moment(at: number): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** A tool's input or output. */
export function dataText(value: unknown): string {
  if (typeof value === 'string') return value;
  const compact = JSON.stringify(value) ?? '';
  return compact.length > 80 ? JSON.stringify(value, undefined, 2) : compact;
}

export function costText({ calls, ms, inputTokens, outputTokens, cachedInputTokens }: Cost): string {
  const cached = cachedInputTokens ? ` (${cachedInputTokens.toLocaleString('en')} cached)` : '';
  return [
    count(calls, 'call'),
    ...(inputTokens === undefined ? [] : [`${inputTokens.toLocaleString('en')} tokens in${cached}`]),
    ...(outputTokens === undefined ? [] : [`${outputTokens.toLocaleString('en')} out`]),
    duration(ms),
  ].join(' · ');
}

export function kappaText(kappa: number | null): string {
  return kappa?.toFixed(2) ?? 'undefined';
}
