import type { Place } from '../harness/processes.js';

/** What the server itself saw since the model was loaded, whichever tool asked. */
export interface ServerCounts {
  requests: number;
  tokensSent: number;
  /** The prompt tokens that were not in its prefix cache. */
  tokensRead: number;
  reloads: number;
}

export const noCounts = (): ServerCounts => ({ requests: 0, tokensSent: 0, tokensRead: 0, reloads: 0 });

/** One model, served to every tool alike. */
export interface ModelServer {
  /** It has an OpenAI-compatible API under `/v1`. */
  url: string;
  /** The server and its version, for the report. */
  label: string;
  takesTools: boolean;
  /** Makes this model the judge of the project in `cwd`, and returns the variables that go with that. */
  seatJudge(cwd: string): Place['env'];
  /** Empties the prefix cache, and returns counts that follow from then on. */
  reload(): Promise<ServerCounts>;
  /** The seconds that the model takes to read a text, with no template around it. */
  secondsToRead(text: string): Promise<number>;
}
