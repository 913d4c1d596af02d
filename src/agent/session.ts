import * as z from 'zod';
import { wordsIn } from '../engine/input/messages/message.js';
import { readMessageList } from '../engine/input/messages/message-list.js';
import { invalidInput } from '../records/errors.js';
import { withoutReasoning } from '../records/reasoning-tags.js';
import { readAgentReply } from './agent-reply.js';
import { parseGiven } from './arguments.js';
import type { AgentMessage, AgentToolCall, GivenToolCall } from './messages.js';
import { isModelMessage, toModelMessages } from './model-messages.js';
import { callsOf, messagesOf, Thread, type ThreadTurn } from './thread.js';

/** What `generateText` and an AI SDK agent resolve to. */
export interface SdkResult {
  text: string;
  steps: readonly unknown[];
}

/** An AI SDK agent, such as a `ToolLoopAgent`. It gets the thread as `ModelMessage`s, with every tool part. */
export interface SdkAgent {
  generate(options: { messages: never[]; abortSignal: AbortSignal }): PromiseLike<SdkResult>;
}

/** `object` is any SDK's response, message or list of new messages. */
type FunctionReply = { text: string; toolCalls?: readonly GivenToolCall[] } | object;

/** Any agent as a function. It gets the thread as plain messages, the new one last. */
export type FunctionAgent = (
  messages: AgentMessage[],
  options: { signal: AbortSignal },
) => FunctionReply | PromiseLike<FunctionReply>;

/** What the agent did in one turn. */
export interface AgentTurn {
  /** All that it said, with a blank line between its messages. */
  text: string;
  /** The words of its last message alone. */
  finalText: string;
  /** Every call in order, failed and pending ones too. */
  toolCalls: AgentToolCall[];
}

/** A turn as the user's code gets it. */
export function toAgentTurn(turn: ThreadTurn): AgentTurn {
  return {
    text: turn.steps.filter((step) => typeof step === 'string').join('\n\n'),
    finalText: turn.answer ?? '',
    toolCalls: structuredClone(callsOf(turn)),
  };
}

/** The talk with the agent under test, one turn at a time. */
export class Session {
  readonly thread = new Thread();
  /** The turn that the agent is working on. */
  inFlight: Promise<unknown> | undefined;
  private readonly agent: SdkAgent | FunctionAgent;
  private readonly signal: AbortSignal;
  private readonly sdkMessages: unknown[];
  private readonly seeded: number;

  constructor(agent: SdkAgent | FunctionAgent, history: readonly unknown[], signal: AbortSignal) {
    this.agent = agent;
    this.signal = signal;
    for (const message of readMessageList(history, 'history')) this.thread.add(message);
    // The AI SDK's own messages go back as they came, with their images and signed reasoning.
    this.sdkMessages = toModelMessages(
      history.every(isModelMessage) ? history : this.thread.plainMessages(),
      0,
    );
    this.seeded = this.thread.turns.length;
  }

  /** The turns that this eval ran, the current one last. It throws if there is none to check yet. */
  turnsToCheck(): { turns: ThreadTurn[]; current: ThreadTurn } {
    this.assertIdle();
    const turns = this.thread.turns.slice(this.seeded);
    const current = turns.at(-1);
    if (!current)
      throw invalidInput('There is no turn to check yet. Put `await t.send(…)` before this check.');
    if (current.answer === undefined)
      throw invalidInput('The agent failed on this turn, so there is nothing to check.');
    return { turns, current };
  }

  send(text: unknown): Promise<AgentTurn> {
    const content = parseGiven(z.string(), text, 't.send');
    return this.takeTurn(content, { role: 'user', content });
  }

  /** Answers every call that waits for approval, which is a turn of its own. */
  decide(approved: boolean, reason?: string): Promise<AgentTurn> {
    this.assertIdle();
    const waiting = this.thread.waiting.filter(({ approvalId }) => approvalId !== undefined);
    if (waiting.length === 0 || typeof this.agent === 'function') {
      throw invalidInput(
        `t.${approved ? 'approve' : 'deny'} needs a tool call of an AI SDK agent that waits for approval.`,
      );
    }
    const names = waiting.map(({ call }) => call.name).join(', ');
    const content = waiting.map(({ approvalId }) => ({
      type: 'tool-approval-response',
      approvalId,
      approved,
      reason,
    }));
    return this.takeTurn(`[${approved ? 'Approves' : 'Denies'} the call of ${names}]`, {
      role: 'tool',
      content,
    });
  }

  private assertIdle(): void {
    if (this.inFlight) throw invalidInput('The agent is still answering. Put await before t.send(…).');
  }

  private takeTurn(request: string, message: object): Promise<AgentTurn> {
    this.assertIdle();
    this.sdkMessages.push(message);
    const taking = this.ask(this.thread.begin(request)).finally(() => (this.inFlight = undefined));
    this.inFlight = taking.catch(() => undefined);
    return taking;
  }

  private async ask(turn: ThreadTurn): Promise<AgentTurn> {
    const { agent, signal } = this;
    const reply: unknown = await Promise.resolve(
      typeof agent === 'function'
        ? agent(this.thread.plainMessages(), { signal })
        : agent.generate({ messages: [...this.sdkMessages] as never[], abortSignal: signal }),
    );
    const { messages, modelMessages, unfinished } = readAgentReply(reply);
    for (const message of messages) this.thread.add(message);
    const last = messages.findLast(({ role }) => role === 'assistant');
    turn.answer = withoutReasoning(wordsIn(last?.parts ?? []));
    turn.unfinished = unfinished;
    this.sdkMessages.push(
      ...(modelMessages ?? toModelMessages(messagesOf({ steps: turn.steps }), this.sdkMessages.length)),
    );
    return toAgentTurn(turn);
  }
}
