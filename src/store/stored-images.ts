import { existsSync } from 'node:fs';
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
    if (!existsSync(join(root, file)))
      writeStoredFile(root, file, Buffer.from(uri.slice(header[0].length), 'base64'));
    stored = { ...stored, [field]: file };
  }
  return stored;
}
