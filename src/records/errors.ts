import * as z from 'zod';

export const errorCodeSchema = z.enum([
  'INVALID_INPUT',
  'INVALID_CONFIG',
  'INVALID_DATASET',
  'LIMIT_EXCEEDED',
  'NO_MODEL',
  'MISSING_KEY',
  'AUTH',
  'QUOTA',
  'MODEL_NOT_FOUND',
  'UNREACHABLE',
  'RATE_LIMITED',
  'SERVER_ERROR',
  'REQUEST_REJECTED',
  'TIMEOUT',
  'CANCELLED',
  'CONTEXT_EXCEEDED',
  'NO_VISION',
  'REFUSED',
  'TRUNCATED',
  'BAD_REPLY',
  'CACHE_MISS',
  'UNDECIDED',
  'DOWNLOAD_FAILED',
  'RUNTIME_MISSING',
  'NEWER_FORMAT',
  'STORAGE',
  'UNEXPECTED',
]);
export type JudgeErrorCode = z.infer<typeof errorCodeSchema>;

export const errorRecordSchema = z.object({ code: errorCodeSchema, message: z.string() });
export type ErrorRecord = z.infer<typeof errorRecordSchema>;

const marker = Symbol.for('judge-lens.error');

/** The judge could not answer. It is neither a pass nor a fail, and the message names the fix. */
export class JudgeError extends Error {
  override readonly name = 'JudgeError';
  readonly code: JudgeErrorCode;

  constructor(code: JudgeErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, marker, { value: true });
  }

  /** One process can hold the ESM build, the CommonJS build and the extension's copy at once. */
  static override [Symbol.hasInstance](value: unknown): value is JudgeError {
    return typeof value === 'object' && value !== null && marker in value;
  }
}

/** A mistake in what the user passed, as opposed to a failure of the judge. */
export function invalidInput(message: string, options?: { cause?: unknown }): JudgeError {
  return new JudgeError('INVALID_INPUT', message, options);
}

/** The message of anything thrown. `instanceof Error` is false across Jest's module sandbox. */
export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}

/** Anything thrown, in the form that is stored and shown. */
export function toErrorRecord(error: unknown): ErrorRecord {
  return { code: error instanceof JudgeError ? error.code : 'UNEXPECTED', message: messageOf(error) };
}
