import { invalidInput, type JudgeError } from '../../../records/errors.js';
import type { ToolCall, Turn } from '../../../records/input.js';
import { withoutSpaces } from '../../../records/exchange.js';

/** How a call ended. It has neither field while it has no result. */
export type Outcome = Pick<ToolCall, 'output' | 'error'>;

export interface Words {
  kind: 'words';
  text: string;
  /** The text only names an image or a file. */
  isMedia?: boolean;
}

export interface Call {
  kind: 'call';
  id?: string;
  call: ToolCall;
  /** `open` expects its result in a later part. `held` waits for a person, so it has not been made. */
  state: 'ended' | 'open' | 'held';
}

export interface Result {
  kind: 'result';
  id?: string;
  name?: string;
  outcome: Outcome;
  /** It is a whole `tool` message, which is also a form of recorded turn. */
  isTurn?: boolean;
}

export interface ApprovalRequest {
  kind: 'approval';
  id?: string;
  approvalId?: string;
}

/** One thing that a message shows or does. Reasoning is none of these. */
export type Part = Words | Call | Result | ApprovalRequest;

/** A message of any SDK, with its parts in the order in which they happened. */
export interface Message {
  role: Turn['role'];
  parts: Part[];
}

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The fields of an object, and none for any other value. */
export function fieldsIn(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function optionalText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function notUnderstood(field: string, problem: string): JudgeError {
  return invalidInput(
    `${field} ${problem}. Pass the text itself, or { role, content, toolCalls? } messages. To judge data of your own as JSON, pass JSON.stringify(data).`,
  );
}

/** Reads each item of a list that may be absent. */
export function readEach<Read>(
  list: unknown,
  field: string,
  read: (item: unknown, field: string) => Read[],
): Read[] {
  if (list === undefined || list === null) return [];
  if (!Array.isArray(list)) throw notUnderstood(field, 'is not a list');
  return Array.from(list).flatMap((item, index) => read(item, `${field}[${index}]`));
}

export function words(text: unknown, field: string): Words[] {
  if (typeof text !== 'string') throw notUnderstood(field, 'has no text');
  return [{ kind: 'words', text }];
}

/** Media is named, so that the judge knows that it has not seen it. */
export function media(name: string): Words[] {
  return [{ kind: 'words', text: `[${name}, not shown]`, isMedia: true }];
}

/** The first name of media in a text. It is read from the text because that is all that a recorded turn keeps. */
export function mediaNamedIn(text: string): string | undefined {
  return /\[([\w-]{1,30}), not shown\]/.exec(text)?.[1];
}

/** Joins each run of words. A citation cuts a sentence into parts, which no line break may come between. */
export function withWordsJoined(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  let ending = '';
  for (const part of parts) {
    const last = joined.at(-1);
    if (part.kind === 'words' && part.text === '') continue;
    if (part.kind === 'words' && last?.kind === 'words') {
      const runsOn = /\s/.test(ending) || /^[\s.,;:!?)]/.test(part.text);
      last.text += runsOn ? part.text : `\n${part.text}`;
    } else joined.push({ ...part });
    if (part.kind === 'words') ending = part.text.slice(-1);
  }
  return joined;
}

export function wordsIn(parts: readonly Part[]): string {
  return parts.flatMap((part) => (part.kind === 'words' ? part.text : [])).join('\n');
}

/** Whether the parts already say `text`, which an SDK joined from them in its own way. */
export function alreadySay(parts: readonly Part[], text: string): boolean {
  return withoutSpaces(wordsIn(parts)).includes(withoutSpaces(text));
}

/** Tool results travel in the user's role with some SDKs, but the user did not send them. */
export function isFromUser({ role, parts }: Message): boolean {
  return role === 'user' && (parts.length === 0 || parts.some(({ kind }) => kind === 'words'));
}

/** Whether a part is about a call: by id, or by name where an SDK gives no ids. */
export function refersTo(
  part: { id?: string; name?: string },
  { id, call }: Pick<Call, 'id' | 'call'>,
): boolean {
  return part.id !== undefined && id !== undefined ? part.id === id : part.name === call.name;
}
