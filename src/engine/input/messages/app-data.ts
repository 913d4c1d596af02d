import { textOf } from '../plain-data.js';
import { fieldsIn, notUnderstood } from './message.js';
import { isSurelyMessage } from './message-shapes.js';
import { looksLikeUnsaidPart } from './parts.js';

/** Where in some data a message, reasoning or a tool's part stands, which JSON would show as the reply. */
export function placeOfMessage(data: unknown, seen: Set<unknown> = new Set()): string | undefined {
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data) || seen.has(data))
    return undefined;
  seen.add(data);
  if (isSurelyMessage(data) || looksLikeUnsaidPart(data)) return '';
  for (const [key, item] of Array.isArray(data) ? data.entries() : Object.entries(data)) {
    const place = placeOfMessage(item, seen);
    if (place !== undefined) return typeof key === 'number' ? `[${key}]${place}` : `.${key}${place}`;
  }
  return undefined;
}

/** An app's own data as JSON. Data that holds nothing, or only blank text, is an empty reply. */
export function dataText(data: unknown, field: string): string {
  const text = textOf(data, field);
  if (typeof data !== 'object') return text;
  const place = placeOfMessage(data);
  if (place !== undefined)
    throw notUnderstood(field, `is not a known kind of message, but holds one at ${field}${place}`);
  // `{ violations: [] }` is an answer, but `{ text: '', sources: [] }` is none.
  const values = leavesIn(JSON.parse(text)).filter((value) => value !== null);
  // An SDK's text is null when the model said nothing.
  const isMeantAsText = values.length > 0 || ['text', 'content'].some((name) => name in fieldsIn(data));
  const isBlank = isMeantAsText && values.every((value) => typeof value === 'string' && value.trim() === '');
  return isBlank || text === '{}' || text === '[]' ? '' : text;
}

function leavesIn(data: unknown): unknown[] {
  return typeof data === 'object' && data !== null ? Object.values(data).flatMap(leavesIn) : [data];
}
