import type { Exchange } from '../records/exchange.js';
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

/** The turns in order, with the judged one labelled `Response`. */
export function exchangeLines({ earlier, response, later }: Exchange): string[] {
  return [
    ...earlier.flatMap((turn) => turnLines(turn)),
    ...(response ? turnLines(response, 'Response') : []),
    ...later.flatMap((turn) => turnLines(turn)),
  ];
}
