import type { Turn } from '../../../records/input.js';
import { textOf } from '../plain-data.js';
import { type Call, isFromUser, type Message, refersTo, type Result } from './message.js';

/** Messages as the turns that are recorded. Reading those turns again gives the same ones. */
export function toTurns(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = [];
  let open: Call[] = [];
  for (const message of messages) {
    const { role, parts } = message;
    let toolCalls: Call['call'][] = [];
    // A turn's calls come before its words, so a call that follows words starts the next turn.
    const endTurn = (speaker: Turn['role'], content: string): void => {
      turns.push({ role: speaker, content, ...(toolCalls.length > 0 && { toolCalls }) });
      toolCalls = [];
    };
    for (const part of parts) {
      if (part.kind === 'words') endTurn(role, part.text);
      else if (part.kind === 'call') {
        toolCalls.push(part.call);
        if (part.state === 'open') open.push(part);
      } else if (part.kind === 'result') {
        const place = open.findIndex((call) => refersTo(part, call));
        const [answered] = place < 0 ? [] : open.splice(place, 1);
        if (answered && !part.isTurn) Object.assign(answered.call, part.outcome);
        else {
          if (toolCalls.length > 0 && role !== 'tool') endTurn(role, '');
          endTurn('tool', resultText(part));
        }
      }
    }
    // Even a message that shows nothing is a turn, or an older reply would be judged in its place.
    const saysNothing = role !== 'tool' && !parts.some(({ kind }) => kind === 'words' || kind === 'result');
    if (toolCalls.length > 0 || saysNothing) endTurn(role, '');
    if (isFromUser(message)) open = [];
  }
  return turns;
}

function resultText({ name, outcome: { output, error }, isTurn }: Result): string {
  const text = error === undefined ? textOf(output ?? '', 'A tool result') : `Error: ${error}`;
  return isTurn || name === undefined ? text : `${name}: ${text}`;
}
