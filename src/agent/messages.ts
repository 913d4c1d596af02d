/** A tool call as a function agent or `history` gives it. */
export interface GivenToolCall {
  name: string;
  input?: unknown;
  output?: unknown;
  /** Marks the call as failed. */
  error?: unknown;
  /** The call waits for a person or a client, so it has no result yet. */
  pending?: boolean;
}

/** A tool call as checks see it. */
export interface AgentToolCall {
  name: string;
  input?: unknown;
  output?: unknown;
  error?: string;
  status: 'done' | 'failed' | 'pending';
}

/** A message as a function agent gets it. A list of these is also a list of AI SDK messages. */
export type AgentMessage =
  | { role: 'system'; content: string }
  | { role: 'user'; content: string }
  | { role: 'assistant'; content: string; toolCalls?: AgentToolCall[] };

/** A plain message, or an AI SDK `ModelMessage` with its parts. */
export interface HistoryMessage {
  role: string;
  content: string | readonly { type: string }[];
  toolCalls?: readonly GivenToolCall[];
}
