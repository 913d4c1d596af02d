import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { imageFields, type RecordedInput } from '../records/input.js';
import { digest } from './digest.js';
import { type Folder, writeStoredFile } from './judge-folder.js';

/** Moves an input's images into files beside its record, so that each is stored once and records stay small. */
export function storeImages(root: string, folder: Folder, input: RecordedInput): RecordedInput {
  let stored = input;
  for (const field of imageFields) {
    const uri = input[field];
    const header = uri && /^data:image\/(\w+);base64,/.exec(uri);
    if (!header) continue;
    const file = `${folder}/image-${digest(uri)}.${header[1]}`;
    const base64 = uri.slice(header[0].length);
    if (sizeOf(join(root, file)) !== Buffer.byteLength(base64, 'base64'))
      writeStoredFile(root, file, Buffer.from(base64, 'base64'));
    stored = { ...stored, [field]: file };
  }
  return stored;
}

/** A power cut can leave a file short, and it is then written again. */
function sizeOf(path: string): number {
  return existsSync(path) ? statSync(path).size : 0;
}
