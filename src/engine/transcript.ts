import { type Exchange, isSpoken } from '../records/exchange.js';
import type { ToolCall, Turn } from '../records/input.js';
import { labelled } from './quoting.js';

const speakers: Record<Turn['role'], string> = {
  user: 'User',
  assistant: 'Assistant',
  system: 'System prompt',
  developer: 'System prompt',
  tool: 'Tool result',
};

function toolLines({ name, input, output, error }: ToolCall): string[] {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return [
    labelled('Tool call', input === undefined ? name : `${name} ${asText(input)}`),
    ...(output === undefined ? [] : [labelled('Tool result', asText(output))]),
    ...(error === undefined ? [] : [labelled('Tool error', error)]),
  ];
}

function turnLines(turn: Turn, label: string = speakers[turn.role]): string[] {
  return [...(turn.toolCalls ?? []).flatMap(toolLines), labelled(label, turn.content)];
}

function replyLines(reply: Turn[]): string[] {
  const firstWords = reply.findIndex(isSpoken);
  const start = firstWords < 0 ? reply.length - 1 : firstWords;
  return reply.flatMap((turn, at) => {
    if (at < start || turn.role !== 'assistant') return turnLines(turn);
    // An empty `Response` after one with words would read as if the reply were empty.
    return at === start || isSpoken(turn)
      ? turnLines(turn, 'Response')
      : (turn.toolCalls ?? []).flatMap(toolLines);
  });
}

/** The turns in order, with each piece of the reply labelled `Response`. */
export function exchangeLines({ earlier = [], reply = [], later = [] }: Partial<Exchange>): string[] {
  return [
    ...earlier.flatMap((turn) => turnLines(turn)),
    ...replyLines(reply),
    ...later.flatMap((turn) => turnLines(turn)),
  ];
}
