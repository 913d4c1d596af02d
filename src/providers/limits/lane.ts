import PQueue from 'p-queue';
import type { JudgeError } from '../../records/errors.js';
import type { Backend } from '../backend.js';
import { Turns } from './turns.js';
import { now, sleep } from './waiting.js';

const answersPerStepUp = 10;

/** How one model on an endpoint has fared. */
export interface ModelHealth {
  answers: number;
  /** Requests that timed out while others were answered. The server may have gone on working on them. */
  abandoned: number;
  /** The calls that have given up since the last answer. */
  outage?: { calls: number; error: JudgeError; at: number };
}

/** The queue of one endpoint. */
export class Lane {
  /** The wait lets a judgement's next call, such as the grading after a split, join its model's turn. */
  readonly #modelTurns = new Turns({ lingerMs: 25 });
  readonly #prefixTurns = new Turns({ lingerMs: 1 });
  /** A call keeps its place here through its retries, so a failing server holds back the calls behind it. */
  readonly #admitted = new PQueue();
  /** Requests on the wire. This is what narrows when the server is overloaded. */
  readonly #inFlight = new PQueue();
  readonly #health = new Map<string, ModelHealth>();
  #narrowedTo = Infinity;
  #answersSinceStep = 0;
  #pausedUntil = 0;
  #tickets = 0;

  constructor() {
    this.#admitted.addEventListener('idle', () => this.#setWidth(Infinity));
  }

  healthOf(model: string): ModelHealth {
    let health = this.#health.get(model);
    if (!health) this.#health.set(model, (health = { answers: 0, abandoned: 0 }));
    return health;
  }

  /** Groups calls by model and then by prompt prefix, for a server that keeps one of each in memory. */
  inTurn<T>(model: string, prefix: string, call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#modelTurns.run(model, () => this.#prefixTurns.run(prefix, call, signal), signal);
  }

  /** Runs calls in order of arrival, `limit` at a time. */
  admit<T>(limit: number, call: (ticket: number) => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.#admitted.concurrency !== limit) this.#admitted.concurrency = limit;
    const ticket = this.#tickets++;
    return this.#admitted.add(() => call(ticket), { signal });
  }

  /** Sends one request when there is room. A retry goes ahead of the calls that came after it. */
  dispatch<T>(ticket: number, request: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const afterPause = async (): Promise<T> => {
      while (now() < this.#pausedUntil) await sleep(this.#pausedUntil - now(), signal);
      return request();
    };
    return this.#inFlight.add(afterPause, { priority: -ticket, signal });
  }

  /** Holds back every request, as a server's `Retry-After` speaks for all of them. */
  pause(ms: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, now() + ms);
  }

  /** Halves the requests in flight. */
  narrow(): void {
    this.#setWidth(Math.max(1, Math.floor(Math.min(this.#narrowedTo, this.#admitted.concurrency) / 2)));
  }

  /** Counts a quick answer towards one more request in flight. */
  widen(): void {
    if (++this.#answersSinceStep >= answersPerStepUp) this.#setWidth(this.#narrowedTo + 1);
  }

  #setWidth(width: number): void {
    this.#answersSinceStep = 0;
    if (width !== this.#narrowedTo) this.#inFlight.concurrency = this.#narrowedTo = width;
  }
}

const lanesByAddress = new Map<string, Lane>();
const lanesByProvider = new WeakMap<object, Lane>();

/** Lanes belong to the process, because the editor opens a project afresh for each action. */
export function laneOf({ queue }: Backend): Lane {
  const known = typeof queue === 'string' ? lanesByAddress.get(queue) : lanesByProvider.get(queue);
  if (known) return known;
  const lane = new Lane();
  if (typeof queue === 'string') lanesByAddress.set(queue, lane);
  else lanesByProvider.set(queue, lane);
  return lane;
}
