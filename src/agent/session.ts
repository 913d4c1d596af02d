import * as z from 'zod';
import { invalidInput } from '../records/errors.js';
import { parseGiven } from './arguments.js';
import {
  type AgentMessage,
  type AgentToolCall,
  givenCallSchema,
  type GivenToolCall,
  type Message,
  messageSchema,
  sdkMessagesOf,
} from './messages.js';
import { callsOf, Thread, type ThreadTurn } from './thread.js';

/** What `generateText` and an AI SDK agent resolve to. */
export interface SdkResult {
  text: string;
  steps: readonly unknown[];
}

/** An AI SDK agent, such as a `ToolLoopAgent`. It gets the thread as `ModelMessage`s, with every tool part. */
export interface SdkAgent {
  generate(options: { messages: never[]; abortSignal: AbortSignal }): PromiseLike<SdkResult>;
}

type FunctionReply = { text: string; toolCalls?: readonly GivenToolCall[] } | SdkResult;

/** Any agent as a function. It gets the thread as plain messages, the new one last. */
export type FunctionAgent = (
  messages: AgentMessage[],
  options: { signal: AbortSignal },
) => FunctionReply | PromiseLike<FunctionReply>;

/** What the agent did in one turn. */
export interface AgentTurn {
  /** The final answer. */
  text: string;
  /** Every call in order, failed and pending ones too. */
  toolCalls: AgentToolCall[];
}

/** Calls under another name would be left out, and so pass every `didNotCallTool`. */
const replySchema = z
  .looseObject(
    { text: z.string(), toolCalls: z.array(givenCallSchema).optional() },
    'expected { text, toolCalls? }',
  )
  .superRefine((reply, context) => {
    for (const [key, value] of Object.entries(reply.toolCalls ? {} : reply)) {
      if (/tool|call|step/i.test(key) && Array.isArray(value) && value.length > 0)
        context.addIssue({
          code: 'custom',
          path: [key],
          message:
            'is not read; use toolCalls: [{ name, input, output }], or toolCalls: [] if these are no calls',
        });
    }
  });

// In ai 6 `toolCalls` holds only the last step, and in ai 7 `response.messages` does. Neither holds failures.
const sdkResultSchema = z.object({
  text: z.string(),
  finishReason: z.string(),
  responseMessages: z.array(messageSchema).optional(),
  response: z.object({ messages: z.array(messageSchema) }),
});

/** The talk with the agent under test, one turn at a time. */
export class Session {
  readonly thread = new Thread();
  /** The turn that the agent is working on. */
  inFlight: Promise<unknown> | undefined;
  private readonly agent: SdkAgent | FunctionAgent;
  private readonly signal: AbortSignal;
  private readonly sdkMessages: Message[];
  private readonly seeded: number;

  constructor(agent: SdkAgent | FunctionAgent, history: Message[], signal: AbortSignal) {
    this.agent = agent;
    this.signal = signal;
    this.sdkMessages = history.flatMap(sdkMessagesOf);
    for (const message of history) this.thread.add(message);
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

  private takeTurn(request: string, message: Message): Promise<AgentTurn> {
    this.assertIdle();
    this.sdkMessages.push(message);
    const taking = this.ask(this.thread.begin(request)).finally(() => (this.inFlight = undefined));
    this.inFlight = taking.catch(() => undefined);
    return taking;
  }

  private async ask(turn: ThreadTurn): Promise<AgentTurn> {
    const { agent, signal } = this;
    const reply: unknown = await (typeof agent === 'function'
      ? agent(this.thread.plainMessages(), { signal })
      : agent.generate({ messages: [...this.sdkMessages] as never[], abortSignal: signal }));
    if (Array.isArray((reply as Partial<SdkResult> | null)?.steps) && 'response' in (reply as object)) {
      this.readSdkResult(reply, turn);
    } else {
      const { text, toolCalls = [] } = parseGiven(replySchema, reply, "The agent's reply");
      this.thread.add({ role: 'assistant', content: '', toolCalls });
      this.sdkMessages.push(
        ...sdkMessagesOf({ role: 'assistant', content: text, toolCalls }, this.sdkMessages.length),
      );
      turn.answer = text;
    }
    return { text: turn.answer ?? '', toolCalls: structuredClone(callsOf(turn)) };
  }

  private readSdkResult(reply: unknown, turn: ThreadTurn): void {
    const result = parseGiven(sdkResultSchema, reply, "The agent's result");
    const messages = result.responseMessages ?? result.response.messages;
    const last = result.text === '' ? undefined : messages.findLast(({ role }) => role === 'assistant');
    for (const message of messages) this.thread.add(message, message === last);
    this.sdkMessages.push(...messages);
    turn.answer = result.text;
    if (result.finishReason !== 'stop') turn.unfinished = `its finish reason is "${result.finishReason}"`;
  }
}
