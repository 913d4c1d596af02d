import type { State } from '../verdicts/entry.js';

/** The icons and colours of the editor's own test results. */
export const stateIcons: Record<State, { icon: string; color: string; word: string }> = {
  fail: { icon: 'error', color: 'testing.iconFailed', word: 'failed' },
  error: { icon: 'warning', color: 'list.warningForeground', word: 'errored' },
  notRun: { icon: 'circle-large-outline', color: 'testing.iconSkipped', word: 'not run' },
  stale: { icon: 'history', color: 'testing.iconUnset', word: 'stale' },
  pass: { icon: 'pass', color: 'testing.iconPassed', word: 'passed' },
};

/** Such as `1 failed, 3 passed`. */
export function countsText(counts: Record<State, number>): string {
  return (Object.keys(stateIcons) as State[])
    .filter((state) => counts[state] > 0)
    .map((state) => `${counts[state].toLocaleString('en')} ${stateIcons[state].word}`)
    .join(', ');
}
