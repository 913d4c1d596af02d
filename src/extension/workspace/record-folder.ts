import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../records/errors.js';

/** Some file systems keep times in steps this long, so a folder changed so lately may change again unseen. */
const coarsestClockMs = 2000;

interface Held<Value> {
  stamp: string;
  value?: Value;
  problem?: string;
}

/**
 * The records of one flat folder, read again only where a file changed. File watchers lose events in bursts and
 * die with their folder, so this relies on the folder's own time, which every write by rename moves.
 */
export class RecordFolder<Value> {
  private readonly files = new Map<string, Held<Value>>();
  private settledStamp: string | undefined;

  constructor(
    private readonly path: string,
    private readonly isRecord: (name: string) => boolean,
    private readonly read: (name: string) => Value | undefined,
  ) {}

  get values(): Value[] {
    return [...this.files.values()].flatMap(({ value }) => value ?? []);
  }

  /** Why files could not be read, such as a newer format. Each message names its file. */
  get problems(): string[] {
    return [...this.files.values()].flatMap(({ problem }) => problem ?? []);
  }

  /** Returns whether anything changed. */
  refresh(): boolean {
    const folder = statSync(this.path, { throwIfNoEntry: false });
    const stamp = stampOf(this.path);
    if (stamp === this.settledStamp) return false;
    const isSettled = !folder || Math.abs(Date.now() - folder.ctimeMs) > coarsestClockMs;
    const names = new Set(folder?.isDirectory() ? readdirSync(this.path).filter(this.isRecord) : []);
    let changed = false;
    for (const name of this.files.keys()) if (!names.has(name)) changed = this.files.delete(name);
    for (const name of names) if (this.readIfChanged(name)) changed = true;
    this.settledStamp = isSettled ? stamp : undefined;
    return changed;
  }

  private readIfChanged(name: string): boolean {
    const stamp = stampOf(join(this.path, name));
    if (this.files.get(name)?.stamp === stamp) return false;
    try {
      this.files.set(name, { stamp, value: this.read(name) });
    } catch (error) {
      this.files.set(name, { stamp, problem: messageOf(error) });
    }
    return true;
  }
}

/** Changes whenever the file or folder does. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.ctimeMs} ${stats.mtimeMs} ${stats.size}` : 'absent';
}
