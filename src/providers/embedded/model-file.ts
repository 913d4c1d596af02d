import { createHash } from 'node:crypto';
import { mkdir, open, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { JudgeError, messageOf } from '../../records/errors.js';

const samples = { count: 128, bytes: 8192 };

/** Identifies weights on any machine by their size and samples from end to end, since hashing gigabytes is slow. */
export async function buildOf(path: string): Promise<string> {
  try {
    const file = await open(path);
    try {
      const { size } = await file.stat();
      const hash = createHash('sha256').update(String(size));
      const stride = Math.max(0, size - samples.bytes) / (samples.count - 1);
      const reads = Array.from({ length: samples.count }, (_, index) =>
        file.read(Buffer.alloc(samples.bytes), 0, samples.bytes, Math.round(index * stride)),
      );
      for (const { buffer } of await Promise.all(reads)) hash.update(buffer);
      return hash.digest('hex').slice(0, 16);
    } finally {
      await file.close();
    }
  } catch (cause) {
    throw new JudgeError(
      'MODEL_NOT_FOUND',
      `Cannot read the model ${path} (${messageOf(cause)}). A relative path starts at the project root, and a hub file is embedded/<owner>/<repository>/<file>.gguf.`,
      { cause },
    );
  }
}

const counts = new Map<string, Promise<number>>();

/**
 * The parameter count of a GGUF file. Parsing a header takes over a second, so each count is noted
 * for this process, and for other test workers in the file `note`, which is named after the build.
 */
export function parametersIn(path: string, note: string): Promise<number> {
  const count = counts.get(note) ?? notedCount(path, note);
  counts.set(note, count);
  count.catch(() => counts.delete(note));
  return count;
}

async function notedCount(path: string, note: string): Promise<number> {
  // The line break shows that the note was written to its end.
  const noted = await readFile(note, 'utf8').catch(() => '');
  if (/^\d+\n$/.test(noted)) return Number(noted);
  const count = await countInHeader(path);
  // A full or read-only disk costs only speed.
  await mkdir(dirname(note), { recursive: true })
    .then(() => writeFile(note, `${count}\n`))
    .catch(() => undefined);
  return count;
}

async function countInHeader(path: string): Promise<number> {
  const { gguf } = await import('@huggingface/gguf');
  try {
    return (await gguf(path, { allowLocalFile: true, computeParametersCount: true })).parameterCount;
  } catch (cause) {
    throw new JudgeError(
      'INVALID_CONFIG',
      `${path} is not a whole GGUF file (${messageOf(cause)}). Download it again.`,
      { cause },
    );
  }
}

/** The parameter count that a name such as `Qwen3-4B` states. */
export function parametersNamed(name: string): number | undefined {
  const [, amount, unit] = /(?<![a-z\d.])(\d+(?:[._]\d+)?)([bm])(?![a-z\d])/i.exec(name) ?? [];
  if (!amount) return undefined;
  return Math.round(Number(amount.replace('_', '.')) * (unit?.toLowerCase() === 'b' ? 1e9 : 1e6));
}
