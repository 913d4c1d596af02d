import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { LlamaContextSequence, Token } from 'node-llama-cpp';

const mostBytesKept = 2e9;

/** The model's state after reading fixed prompt openings, which restores far faster than it can be read again. */
export class SavedPrefixes {
  /** `owner` names the weights and runtime, since a state means nothing to any other. */
  constructor(
    private readonly folder: string,
    private readonly owner: string,
  ) {}

  /** Whether `sequence` now holds `tokens`. A damaged file is a miss. */
  async restore(sequence: LlamaContextSequence, tokens: Token[]): Promise<boolean> {
    const key = this.keyOf(tokens);
    try {
      const name = (await readdir(this.folder)).find((name) => name.startsWith(key));
      if (!name) return false;
      const path = join(this.folder, name);
      // llama.cpp crashes on a short file, and would take altered bytes as they are.
      if (name !== `${key}.${await checksumOf(path)}`) {
        await rm(path);
        return false;
      }
      await sequence.clearHistory();
      await sequence.loadStateFromFile(path, { acceptRisk: true });
      await utimes(path, new Date(), new Date()).catch(() => undefined);
      return true;
    } catch {
      return false;
    }
  }

  /** Saves all that `sequence` holds. A full or read-only disk costs only speed. */
  async save(sequence: LlamaContextSequence): Promise<void> {
    const partial = join(this.folder, `${process.pid}.partial`);
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await sequence.saveStateToFile(partial);
      await rename(
        partial,
        join(this.folder, `${this.keyOf(sequence.contextTokens)}.${await checksumOf(partial)}`),
      );
      await this.dropLeastUsed();
    } catch {
      await rm(partial, { force: true }).catch(() => undefined);
    }
  }

  private keyOf(tokens: Token[]): string {
    return createHash('sha256').update(`${this.owner}\n${tokens.join()}`).digest('hex');
  }

  private async dropLeastUsed(): Promise<void> {
    const paths = (await readdir(this.folder)).map((name) => join(this.folder, name));
    const files = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path) })));
    let kept = 0;
    for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      kept += stats.size;
      if (kept > mostBytesKept) await rm(path, { force: true });
    }
  }
}

async function checksumOf(path: string): Promise<number> {
  let checksum = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }))
    checksum = crc32(chunk as Buffer, checksum);
  return checksum;
}
