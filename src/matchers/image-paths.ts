import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { invalidInput } from '../records/errors.js';
import { imageFields, type JudgeInput } from '../records/input.js';
import { realPathOf } from './call-sites.js';

/** Longer than any path, as when an image is pasted as bare base64. */
const longestPath = 1024;

/**
 * Makes relative image paths absolute. People write them from the test file's folder, as they do imports,
 * and from the project's root, as they do screenshots. So each of `folders` is tried, and only one may hold the file.
 */
export function locateImages(input: JudgeInput, folders: readonly string[]): JudgeInput {
  const located = { ...input };
  for (const field of imageFields) {
    const path = input[field];
    if (typeof path !== 'string' || path.length > longestPath || path.startsWith('data:') || isAbsolute(path))
      continue;
    const tried = [
      ...new Set(folders.map((folder) => realPathOf(resolve(folder, path.replaceAll('\\', '/'))))),
    ];
    const found = tried.filter((candidate) => existsSync(candidate));
    if (found.length !== 1) {
      throw invalidInput(
        found.length === 0
          ? `${field}: there is no file at ${tried.join(' or ')}. Pass a Buffer, a data URI or the path of an image.`
          : `${field}: "${path}" could be ${found.join(' or ')}. Pass an absolute path, or rename one.`,
      );
    }
    located[field] = found[0];
  }
  return located;
}
