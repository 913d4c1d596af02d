import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, sep } from 'node:path';
import { performance } from 'node:perf_hooks';
import { fileURLToPath } from 'node:url';
import { parse } from 'stacktrace-parser';
import { projectPath } from '../project/project.js';
import type { CallSite } from '../records/result.js';
import { takeSnapshot } from '../store/source-snapshots.js';

/** Runners put a dozen frames of their own between a matcher and its caller. */
const framesRead = 100;
/** A linked install is not under `node_modules`. */
const ownFolder = realPathOf(dirname(dirname(fileURLToPath(import.meta.url)))) + sep;

/** Tests fake `Date`. */
export const realNow = (): number => performance.timeOrigin + performance.now();
const loadedAt = realNow();
/** It names no stored copy, so the editor shows the result as stale. */
const unknownSnapshot = 'edited-during-run';

interface Frame {
  path: string;
  line: number;
  column: number;
}

/** A path with its symlinks resolved, since runners resolve them in some places and not in others. */
export function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

/** The frames of the current stack, as text. Every runner has already mapped them to the source. */
export function captureStack(): string {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = framesRead;
  const { stack = '' } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return stack.slice(stack.indexOf('\n') + 1);
}

/** The frames of a stack that are in the user's own files, innermost first. */
export function userFrames(stack: string): Frame[] {
  return parse(stack).flatMap(({ file, lineNumber, column }) => {
    const given = file?.startsWith('file://') ? fileURLToPath(file) : file;
    if (!given || !lineNumber || !isAbsolute(given) || /[\\/]node_modules[\\/]/.test(given)) return [];
    const path = realPathOf(given);
    return path.startsWith(ownFolder) ? [] : [{ path, line: lineNumber, column: column ?? 1 }];
  });
}

/** Where the user's code made a call, and where each wrapper around it was called. */
export function callSitesOf(stack: string, root: string): CallSite[] {
  return userFrames(stack).flatMap(({ path, line, column }) => {
    const file = projectPath(root, path);
    const snapshot = wasEditedSinceLoad(path) ? unknownSnapshot : takeSnapshot(root, file);
    return snapshot === undefined ? [] : [{ file, line, column, snapshot }];
  });
}

/** Such a file may not hold the code that is running. A time in the future is only a clock that is off. */
function wasEditedSinceLoad(path: string): boolean {
  const savedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return savedAt > loadedAt && savedAt < realNow() + 1000;
}

/** Makes a runner show `error` at the user's line in `stack`. */
export function pointAt<Thrown extends Error>(error: Thrown, stack: string): Thrown {
  const frames = userFrames(stack).map(({ path, line, column }) => `    at ${path}:${line}:${column}`);
  error.stack = [`${error.name}: ${error.message}`, ...frames].join('\n');
  return error;
}
