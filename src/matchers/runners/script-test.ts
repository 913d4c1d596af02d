import { resolve } from 'node:path';
import { captureStack, userFrames } from '../call-sites.js';
import { type RunnerTest, sharedState } from './runner-test.js';

const held = sharedState('script-held', () => new Set<Error>());

function reportHeld(): void {
  for (const error of held) console.error(error.stack);
  process.exitCode ||= 1;
}

/** Whether a judgement is still open, which fails the script as it exits. */
export const holdsFailure = (): boolean => held.size > 0;

/** A plain script, or a runner that we do not know: the whole process counts as one test. */
export function scriptTest(): RunnerTest {
  const path = userFrames(captureStack()).at(-1)?.path ?? resolve(process.argv[1] ?? 'script');
  return {
    runner: 'script',
    identity: process,
    attempt: path,
    path,
    title: [],
    holdFailure(error) {
      if (held.size === 0) process.on('exit', reportHeld);
      held.add(error);
      return () => {
        held.delete(error);
        if (held.size === 0) process.off('exit', reportHeld);
      };
    },
  };
}
