import { readFileSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { JudgeError, type JudgeErrorCode, messageOf } from '../records/errors.js';

/**
 * Reads a file that a person saved: UTF-8, or whatever its byte-order mark names. Any other byte is an error,
 * unless `fatal` is off, which leaves U+FFFD in its place.
 */
export function readTextFile(path: string, code: JudgeErrorCode, { fatal = true } = {}): string {
  try {
    const bytes = readFileSync(path);
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal }).decode(bytes);
  } catch (cause) {
    throw new JudgeError(code, `Cannot read ${path} as UTF-8 text: ${messageOf(cause)}`, { cause });
  }
}
