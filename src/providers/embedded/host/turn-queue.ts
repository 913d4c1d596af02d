import type { Prompt } from '../../../records/provider.js';

/** How long the model is held for a worker's next question on the same material. */
const holdMs = 50;
/** Once a prompt has waited this long, it goes next whatever that costs. */
const patienceMs = 20_000;

interface Waiting {
  opening: string;
  since: number;
  start(): void;
}

/** Runs prompts one at a time. Those on the same material go together, or workers would evict one another's. */
export class TurnQueue {
  private readonly waiting: Waiting[] = [];
  private busy = false;
  private lastOpening?: string;
  private hold?: NodeJS.Timeout;

  async run<Value>(prompt: Prompt, work: () => Promise<Value>): Promise<Value> {
    const opening = sharedOpening(prompt);
    await new Promise<void>((start) => {
      this.waiting.push({ opening, since: Date.now(), start });
      this.advance();
    });
    try {
      return await work();
    } finally {
      this.busy = false;
      this.lastOpening = opening;
      // With nobody else waiting, whatever comes next starts at once.
      if (this.waiting.length > 0) {
        this.hold = setTimeout(() => {
          this.hold = undefined;
          this.advance();
        }, holdMs);
      }
      this.advance();
    }
  }

  private advance(): void {
    const [oldest] = this.waiting;
    if (this.busy || !oldest) return;
    const overdue = Date.now() - oldest.since >= patienceMs;
    const sameOpening = this.waiting.find(({ opening }) => opening === this.lastOpening);
    const next = overdue ? oldest : (sameOpening ?? (this.hold ? undefined : oldest));
    if (!next) return;
    clearTimeout(this.hold);
    this.hold = undefined;
    this.busy = true;
    this.waiting.splice(this.waiting.indexOf(next), 1);
    next.start();
  }
}

function sharedOpening({ system, messages }: Prompt): string {
  const parts = messages.flatMap((message) => message.parts);
  return JSON.stringify([system, parts.slice(0, parts.findLastIndex((part) => part.endsSharedPrefix) + 1)]);
}
