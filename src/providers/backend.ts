import type { JudgeErrorCode } from '../records/errors.js';
import type { JudgeProvider } from '../records/provider.js';
import type { Destination } from '../records/seat.js';

/** A provider, with what the shared limits need to queue its calls and to word its failures. */
export interface Backend {
  provider: JudgeProvider;
  /** How messages name it, such as "Ollama at http://127.0.0.1:11434". */
  label: string;
  /** Backends with the same value share one queue. */
  queue: string | JudgeProvider;
  /** Loading another model evicts the current one, so calls are grouped by model. */
  swapsModels?: boolean;
  key?: { variable: string; value?: string; source?: string };
  /** The provider is the user's code, whose key may be in no setting. */
  hasUnknownKey?: boolean;
  /** What to do about a failure, where this backend knows better than the general advice. */
  advice?: Partial<Record<JudgeErrorCode, string>>;
}

/** The way to a model. The backend is resolved on first use, so a missing key or address spares replays. */
export interface Route {
  /** The model id without its prefix. */
  name: string;
  /** When its provider is asked to describe the model. Our own need a server, which a replay-only run is spared. */
  describes?: 'always' | 'live';
  /** What, beside the id, decides who answers, such as an address. It is part of the cache key. */
  setUp?: string;
  /** The build, where it is known with no server. */
  build?: string;
  destination: Destination;
  /** The model is known to run on this machine. A gateway here may pass requests on, and so is not. */
  staysOnMachine?: boolean;
  /** Throws if the id could mean another server. It runs before any material is sent. */
  assertMeant?: () => Promise<void>;
  backend: () => Backend;
}
