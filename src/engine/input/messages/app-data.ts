import { textOf } from '../plain-data.js';
import { notUnderstood } from './message.js';
import { isSurelyMessage } from './message-shapes.js';
import { looksLikeUnsaidPart } from './parts.js';

/** Where in some data a message, reasoning or a tool's part stands, which JSON would show as the reply. */
export function placeOfMessage(data: unknown): string | undefined {
  const seen = new Set<unknown>();
  const queue: [value: unknown, place: string][] = [[data, '']];
  for (const [value, place] of queue) {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || seen.has(value)) continue;
    seen.add(value);
    if (isSurelyMessage(value) || looksLikeUnsaidPart(value)) return place;
    for (const [key, item] of Object.entries(value))
      queue.push([item, Array.isArray(value) ? `${place}[${key}]` : `${place}.${key}`]);
  }
  return undefined;
}

/** An app's own data as JSON. Data that holds nothing is an empty reply. */
export function dataText(data: unknown, field: string): string {
  const text = textOf(data, field);
  if (typeof data !== 'object') return text;
  const place = placeOfMessage(data);
  if (place !== undefined)
    throw notUnderstood(field, `is not a known kind of message, but holds one at ${field}${place}`);
  const isBlankList =
    Array.isArray(data) && data.every((item) => typeof item === 'string' && item.trim() === '');
  return isBlankList || text === '{}' ? '' : text;
}
