import { join } from 'node:path';
import { type CacheEntry, cacheEntrySchema, type EntryOf } from '../records/cache-entry.js';
import { digest } from './digest.js';
import { folders, listFolder, readRecord, writeRecord } from './judge-folder.js';
import { storeImages } from './stored-images.js';

/** Names an entry by its kind and by everything that decides its content. */
export interface CacheKey<Kind extends CacheEntry['kind']> {
  kind: Kind;
  file: string;
}

export function cacheKey<Kind extends CacheEntry['kind']>(kind: Kind, ...parts: unknown[]): CacheKey<Kind> {
  return { kind, file: `${kind}-${digest(JSON.stringify(parts))}.json` };
}

/** Reads one file of the cache folder. Images, half-written files and damaged entries are absent. */
export function readCacheFile(root: string, file: string): CacheEntry | undefined {
  return file.endsWith('.json') ? readRecord(join(root, folders.cache, file), cacheEntrySchema) : undefined;
}

export function* cacheEntries(root: string): Generator<CacheEntry> {
  for (const file of listFolder(root, folders.cache)) {
    const entry = readCacheFile(root, file);
    if (entry) yield entry;
  }
}

export function readCache<Kind extends CacheEntry['kind']>(
  root: string,
  key: CacheKey<Kind>,
): EntryOf<Kind> | undefined {
  const entry = readCacheFile(root, key.file);
  return entry?.kind === key.kind ? (entry as EntryOf<Kind>) : undefined;
}

export function writeCache(root: string, key: CacheKey<CacheEntry['kind']>, entry: CacheEntry): void {
  const stored =
    'input' in entry ? { ...entry, input: storeImages(root, folders.cache, entry.input) } : entry;
  writeRecord(root, `${folders.cache}/${key.file}`, stored);
}
