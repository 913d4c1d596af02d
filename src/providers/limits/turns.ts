import { setTimeout } from 'node:timers';
import { abortable } from './waiting.js';

interface Turn {
  calls: number;
  begun: Promise<unknown>;
  end(): void;
}

/** Lets one group of calls run until it has none left, and then the group that has waited longest. */
export class Turns {
  readonly #open = new Map<string, Turn>();
  #allEnded: Promise<unknown> = Promise.resolve();
  readonly #lingerMs: number;

  /** `lingerMs` is how long a group that has run dry keeps its turn. */
  constructor({ lingerMs }: { lingerMs: number }) {
    this.#lingerMs = lingerMs;
  }

  async run<T>(group: string, work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    const turn = this.#open.get(group) ?? this.#addTurn(group);
    turn.calls++;
    try {
      await abortable(turn.begun, signal);
      return await work();
    } finally {
      if (--turn.calls === 0) setTimeout(() => this.#endIfIdle(group, turn), this.#lingerMs);
    }
  }

  #addTurn(group: string): Turn {
    const begun = this.#allEnded;
    let end!: () => void;
    const ended = new Promise<void>((resolve) => (end = resolve));
    this.#allEnded = begun.then(() => ended);
    const turn = { calls: 0, begun, end };
    this.#open.set(group, turn);
    return turn;
  }

  #endIfIdle(group: string, turn: Turn): void {
    if (turn.calls > 0 || this.#open.get(group) !== turn) return;
    this.#open.delete(group);
    turn.end();
  }
}
