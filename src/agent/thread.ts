import { klona } from 'klona/json';
import {
  type Call,
  isFromUser,
  type Message,
  type Outcome,
  refersTo,
  type Result,
  wordsIn,
} from '../engine/input/messages/message.js';
import type { Turn } from '../records/input.js';
import { withoutReasoning } from '../records/reasoning-tags.js';
import { type JudgeContext, startOf } from './context.js';
import type { AgentMessage, AgentToolCall } from './messages.js';

/** One user message and all that answers it. */
export interface ThreadTurn {
  /** Absent when a history opens with the assistant. */
  request?: string;
  /** All that the assistant said and called, in order. */
  steps: (string | AgentToolCall)[];
  /** The words of the agent's last message, which are among its steps. Absent in seeded history, and when the agent threw. */
  answer?: string;
  /** Why the agent stopped short of an answer. */
  unfinished?: string;
}

interface Waiting {
  id?: string;
  approvalId?: string;
  call: AgentToolCall;
  turn: ThreadTurn;
}

export function callsOf({ steps }: ThreadTurn): AgentToolCall[] {
  return steps.filter((step) => typeof step !== 'string');
}

function statusAfter({ error }: Outcome): AgentToolCall['status'] {
  return error === undefined ? 'done' : 'failed';
}

/** The turns of one eval, seeded ones first. */
export class Thread {
  readonly turns: ThreadTurn[] = [];
  /** The calls whose results a later message may bring. */
  readonly waiting: Waiting[] = [];
  private readonly instructions: AgentMessage[] = [];

  begin(request?: string): ThreadTurn {
    const turn: ThreadTurn = { request, steps: [] };
    this.turns.push(turn);
    return turn;
  }

  add({ role, parts }: Message): void {
    if (role === 'system' || role === 'developer')
      return void this.instructions.push({ role: 'system', content: wordsIn(parts) });
    for (const part of parts) {
      if (part.kind === 'call') this.addCall(part);
      else if (part.kind === 'result') this.addResult(part);
      else if (part.kind === 'approval') {
        const waiting = this.waiting.find((candidate) => refersTo(part, candidate));
        if (waiting) waiting.approvalId = part.approvalId;
      } else if (role === 'assistant') {
        const words = withoutReasoning(part.text);
        if (words.trim() !== '') this.current().steps.push(words);
      }
    }
    if (isFromUser({ role, parts })) this.begin(wordsIn(parts));
  }

  private current(): ThreadTurn {
    return this.turns.at(-1) ?? this.begin();
  }

  private addCall({ id, call: made, state }: Call): void {
    const call: AgentToolCall = { ...made, status: state === 'ended' ? statusAfter(made) : 'pending' };
    const turn = this.current();
    turn.steps.push(call);
    if (state === 'open') this.waiting.push({ id, call, turn });
  }

  private addResult(result: Result): void {
    const turn = this.current();
    // A plain `tool` message may name no call, and then answers the first that is open.
    const isNameless = result.id === undefined && result.name === undefined;
    const place = this.waiting.findIndex((waiting) =>
      isNameless ? waiting.turn === turn : refersTo(result, waiting),
    );
    const [waiting] = place < 0 ? [] : this.waiting.splice(place, 1);
    const call = Object.assign(waiting?.call ?? { name: result.name ?? '' }, result.outcome, {
      status: statusAfter(result.outcome),
    });
    // A resumed call belongs to the turn in which it ran.
    if (waiting?.turn !== turn) {
      waiting?.turn.steps.splice(waiting.turn.steps.indexOf(call), 1);
      turn.steps.push(call);
    }
  }

  /** Whether a call waits for a person's leave, so that it has not been made. */
  private isHeld(call: AgentToolCall): boolean {
    if (call.status !== 'pending') return false;
    const waiting = this.waiting.find((candidate) => candidate.call === call);
    return !waiting || waiting.approvalId !== undefined;
  }

  /** The whole thread as a function agent gets it. */
  plainMessages(): AgentMessage[] {
    const messages = [...this.instructions];
    for (const turn of this.turns) messages.push(...messagesOf(turn));
    // Every turn copies all those before it, and `structuredClone` is many times slower on plain JSON.
    return klona(messages);
  }

  /** What a judge sees under `context`. It ends with all that the agent said in the current turn. */
  conversation({ messages, tools }: Required<JudgeContext>): Turn[] {
    const count = this.turns.length;
    let hasEarlier = false;
    return this.turns
      .flatMap(({ request, steps, answer }, index) => {
        const isJudged = index === count - 1;
        const hasText = index >= startOf(messages, count);
        const hasTools = index >= startOf(tools, count);
        const hasWords = hasText || isJudged;
        const shown = messagesOf({
          // With nothing of the user's between them, earlier calls would count as part of the reply.
          request: hasText ? request : isJudged && hasEarlier ? '' : undefined,
          steps: steps.filter((step) =>
            typeof step === 'string' ? hasWords : hasTools && !this.isHeld(step),
          ),
          answer: hasWords ? answer : undefined,
        });
        hasEarlier ||= shown.length > 0;
        return shown;
      })
      .map((message) =>
        message.role === 'assistant' && message.toolCalls
          ? { ...message, toolCalls: structuredClone(message.toolCalls).map(({ status, ...call }) => call) }
          : message,
      );
  }
}

/** Each assistant message carries the calls that were made before its words. */
export function messagesOf({ request, steps, answer }: ThreadTurn): AgentMessage[] {
  const messages: AgentMessage[] = request === undefined ? [] : [{ role: 'user', content: request }];
  let toolCalls: AgentToolCall[] = [];
  const say = (content: string): void => {
    messages.push({ role: 'assistant', content, ...(toolCalls.length > 0 && { toolCalls }) });
    toolCalls = [];
  };
  for (const step of steps) {
    if (typeof step === 'string') say(step);
    else toolCalls.push(step);
  }
  if (answer?.trim() === '' || toolCalls.length > 0) say('');
  return messages;
}
