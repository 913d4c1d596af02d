import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, open, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { withFileLock } from '../../project/file-lock.js';
import type { Settings } from '../../project/settings.js';
import { JudgeError, messageOf } from '../../records/errors.js';
import { readDescription } from './convert/metadata.js';
import { writeGguf } from './convert/write-gguf.js';
import { downloadFromHub } from './hub.js';
import type { HubSource } from './model-source.js';

/** The SHA-256 of the weights that the documented figures were measured on. */
const knownWeights = new Map([
  [
    'HuggingFaceTB/SmolLM2-135M-Instruct/model.safetensors',
    '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
  ],
  [
    'HuggingFaceTB/SmolLM2-360M-Instruct/model.safetensors',
    'e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e',
  ],
  [
    'HuggingFaceTB/SmolLM2-1.7B-Instruct/model.safetensors',
    'f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8',
  ],
  [
    'HuggingFaceTB/SmolLM3-3B/model-00001-of-00002.safetensors',
    'e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd',
  ],
  [
    'HuggingFaceTB/SmolLM3-3B/model-00002-of-00002.safetensors',
    '6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43',
  ],
]);

/** Puts a hub model's GGUF at its path, once however many processes ask. Only a finished file gets that name. */
export async function fetchModel(settings: Settings, source: HubSource, signal: AbortSignal): Promise<void> {
  const { path } = source;
  if (existsSync(path)) return;
  try {
    await mkdir(dirname(path), { recursive: true });
    await withFileLock(path, signal, async () => {
      if (existsSync(path)) return;
      const partial = `${path}.partial`;
      const clear = (): Promise<void> => rm(partial, { recursive: true, force: true, maxRetries: 3 });
      await clear();
      await mkdir(partial);
      try {
        await rename(await buildGguf(settings, source, await mkdtemp(join(partial, 'try-')), signal), path);
      } finally {
        await clear();
      }
    });
  } catch (cause) {
    signal.throwIfAborted();
    // fetch hides the reason for a network failure in its error's cause.
    const reason = messageOf((cause as Error).cause ?? cause);
    throw new JudgeError(
      'DOWNLOAD_FAILED',
      `Cannot download ${source.repository}: ${reason}. Try again, set HF_ENDPOINT to a mirror, or name a GGUF on disk as embedded/./<path>.gguf.`,
      { cause },
    );
  }
}

async function buildGguf(
  settings: Settings,
  { repository, file, family }: HubSource,
  folder: string,
  signal: AbortSignal,
): Promise<string> {
  const download = async (file: string, name: string = file): Promise<string> => {
    const target = join(folder, name);
    const sha256 = knownWeights.get(`${repository}/${file}`);
    await downloadFromHub(settings, { repository, file, target, sha256, signal });
    return target;
  };
  if (!family) {
    const gguf = await download(file, 'model');
    if (!(await startsAsGguf(gguf))) throw new Error(`what arrived as ${file} is not a GGUF file`);
    return gguf;
  }
  const description = await readDescription(family, async (name) => readFile(await download(name), 'utf8'));
  const shards: string[] = [];
  for (const name of family.weightFiles) shards.push(await download(name));
  const gguf = join(folder, 'converted');
  await writeGguf(description, shards, gguf, signal);
  return gguf;
}

/** A proxy's sign-in page also comes with status 200. */
async function startsAsGguf(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    return String((await file.read(Buffer.alloc(4), 0, 4, 0)).buffer) === 'GGUF';
  } finally {
    await file.close();
  }
}
