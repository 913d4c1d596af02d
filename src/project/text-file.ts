import { readFileSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { JudgeError, type JudgeErrorCode, messageOf } from '../records/errors.js';

/** Reads a file that a person saved: UTF-8, or whatever its byte-order mark names. */
export function readTextFile(path: string, code: JudgeErrorCode): string {
  try {
    const bytes = readFileSync(path);
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new JudgeError(code, `Cannot read ${path} as UTF-8 text: ${messageOf(cause)}`, { cause });
  }
}
