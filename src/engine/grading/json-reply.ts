import { visit } from 'jsonc-parser';
import { $ZodError } from 'zod/v4/core';
import { JudgeError, messageOf } from '../../records/errors.js';
import { describeIssues } from '../../records/issues.js';
import type { Prompt } from '../../records/provider.js';
import { call, type Caller } from './grader.js';

/** Asks for JSON, with one try at repair. `read` throws if the value is not what was asked for. */
export async function askForJson<Value>(
  caller: Caller,
  prompt: Prompt,
  read: (value: unknown) => Value | Promise<Value>,
): Promise<Value> {
  let problem: string | undefined;
  for (let tries = 0; tries < 2; tries++) {
    const reply = await call(caller, problem === undefined ? prompt : withRepairNote(prompt, problem));
    if (reply.stop === 'length') {
      throw new JudgeError(
        'TRUNCATED',
        `The reply of ${caller.model.id} was cut off at its token limit (${prompt.maxTokens} tokens were allowed for the answer). Use fewer requirements, or a judge that writes less.`,
      );
    }
    try {
      return await read(parseReply(reply.text, prompt));
    } catch (error) {
      problem = error instanceof $ZodError ? describeIssues(error) : messageOf(error);
    }
  }
  throw new JudgeError(
    'BAD_REPLY',
    `${caller.model.id} twice gave a reply that is not a valid answer (${problem}). Use a judge that follows a JSON schema.`,
  );
}

/**
 * The reply must be one JSON value and nothing else, after any thinking. Digging an object out of prose
 * could find a draft, or a verdict that was planted in the material and only quoted.
 */
function parseReply(reply: string, prompt: Prompt): unknown {
  const trimmed = reply.trim();
  const thinkingEnd = /^[{`]/.test(trimmed) ? -1 : trimmed.lastIndexOf('</think>');
  const final = thinkingEnd < 0 ? trimmed : trimmed.slice(thinkingEnd + '</think>'.length).trim();
  const json = (/^```(?:json)?([^]*)```$/i.exec(final)?.[1] ?? final).trim();
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new Error(json === '' ? 'it is empty' : 'it is not one JSON object alone');
  }
  if (repeatsKey(json)) throw new Error('it gives one field twice');
  if (isCopiedFrom(prompt, json)) throw new Error('it repeats text from the material');
  return value;
}

/** `JSON.parse` keeps only the last of two answers to one question. */
function repeatsKey(json: string): boolean {
  const open: Set<string>[] = [];
  let repeats = false;
  visit(json, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty: (key) => {
      repeats ||= open.at(-1)?.has(key) === true;
      open.at(-1)?.add(key);
    },
  });
  return repeats;
}

function isCopiedFrom(prompt: Prompt, json: string): boolean {
  // A custom check's whole answer can be as short as {"ok":true}, which a tool may well have returned too.
  if (!json.includes('"answer"')) return false;
  const squeeze = (text: string): string => text.replace(/[\s\\]/g, '');
  return prompt.messages.some(({ parts }) =>
    parts.some(
      (part) =>
        part.type === 'text' && part.text.includes('answer') && squeeze(part.text).includes(squeeze(json)),
    ),
  );
}

function withRepairNote(prompt: Prompt, problem: string): Prompt {
  const text = `\n\nYour last reply could not be used: ${problem}. Reply with the JSON object alone, in the form that was asked for.`;
  const last = prompt.messages.length - 1;
  return {
    ...prompt,
    messages: prompt.messages.map((message, index) =>
      index === last ? { ...message, parts: [...message.parts, { type: 'text', text }] } : message,
    ),
  };
}
