import { klona } from 'klona/json';
import type { Turn } from '../records/input.js';
import { type JudgeContext, startOf } from './context.js';
import {
  type AgentMessage,
  type AgentToolCall,
  asJson,
  type Message,
  type Part,
  partsOf,
  resultOf,
  wordsOf,
} from './messages.js';

/** One user message and all that answers it. */
export interface ThreadTurn {
  /** Absent when a history opens with the assistant. */
  request?: string;
  /** What the assistant said and called on the way, in order. */
  steps: (string | AgentToolCall)[];
  /** The final answer. Absent in seeded history, whose answers are steps, and when the agent threw. */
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

/** The turns of one eval, seeded ones first. */
export class Thread {
  readonly turns: ThreadTurn[] = [];
  /** The AI SDK's tool calls that have no result yet. */
  readonly waiting: Waiting[] = [];
  private readonly instructions: AgentMessage[] = [];

  begin(request?: string): ThreadTurn {
    const turn: ThreadTurn = { request, steps: [] };
    this.turns.push(turn);
    return turn;
  }

  /** Adds a message. `holdsAnswer` leaves out its text, which the turn keeps as its answer. */
  add(message: Message, holdsAnswer: boolean = false): void {
    const parts = partsOf(message);
    const text = parts.map(wordsOf).filter(Boolean).join('\n');
    if (message.role === 'system') return void this.instructions.push({ role: 'system', content: text });
    if (message.role === 'user') return void this.begin(text);
    const turn = this.turns.at(-1) ?? this.begin();
    turn.steps.push(...(message.toolCalls ?? []));
    for (const part of parts) {
      const words = wordsOf(part);
      if (words.trim() !== '' && !holdsAnswer) turn.steps.push(words);
      this.addToolPart(part, turn);
    }
  }

  private addToolPart(part: Part, turn: ThreadTurn): void {
    const { type, toolCallId: id, toolName: name = '' } = part;
    const waiting = this.waiting.find((candidate) => candidate.id === id);
    if (type === 'tool-call') {
      const call: AgentToolCall = { name, input: asJson(part.input), status: 'pending' };
      turn.steps.push(call);
      this.waiting.push({ id, call, turn });
    } else if (type === 'tool-approval-request' && waiting) {
      waiting.approvalId = part.approvalId;
    } else if (type === 'tool-result') {
      const call = Object.assign(waiting?.call ?? { name }, resultOf(part.output));
      // A resumed call belongs to the turn in which it ran.
      if (waiting?.turn !== turn) {
        waiting?.turn.steps.splice(waiting.turn.steps.indexOf(call), 1);
        turn.steps.push(call);
      }
      if (waiting) this.waiting.splice(this.waiting.indexOf(waiting), 1);
    }
  }

  /** The whole thread as a function agent gets it. */
  plainMessages(): AgentMessage[] {
    const messages = [...this.instructions];
    for (const { request, steps, answer } of this.turns) messages.push(...messagesOf(request, steps, answer));
    // Every turn copies all those before it, and `structuredClone` is many times slower on plain JSON.
    return klona(messages);
  }

  /** What a judge sees under `context`. It ends with the current answer. */
  conversation({ messages, tools }: Required<JudgeContext>): Turn[] {
    const count = this.turns.length;
    return this.turns
      .flatMap(({ request, steps, answer }, index) => {
        const hasText = index >= startOf(messages, count);
        const hasTools = index >= startOf(tools, count);
        const shown = steps.filter((step) =>
          typeof step === 'string' ? hasText : hasTools && step.status !== 'pending',
        );
        const isJudged = index === count - 1;
        return messagesOf(hasText ? request : undefined, shown, isJudged || hasText ? answer : undefined);
      })
      .map((message) =>
        message.role === 'assistant' && message.toolCalls
          ? { ...message, toolCalls: structuredClone(message.toolCalls).map(({ status, ...call }) => call) }
          : message,
      );
  }
}

/** Each assistant message carries the calls that were made before its words. */
function messagesOf(
  request: string | undefined,
  steps: ThreadTurn['steps'],
  answer?: string,
): AgentMessage[] {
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
  if (answer !== undefined || toolCalls.length > 0) say(answer ?? '');
  return messages;
}
