// A value that only running the test can give is written as text, so that it passes wherever a rubric would.
// Its digest covers the code behind it, so two are equal unless that code was edited.
const mark = '\ue000unknown:';

/** `changedAt` is when the newest of the other files behind it changed. */
export function unknownOf(digest: string, changedAt: number): string {
  return `${mark}${digest}@${changedAt};`;
}

/** When any other file behind the unknown parts of a value last changed. */
export function changedAtOf(value: unknown): number {
  const times = JSON.stringify(value)?.matchAll(new RegExp(`${mark}\\w+@(\\d+);`, 'g')) ?? [];
  return [...times].reduce((latest, [, time]) => Math.max(latest, Number(time)), 0);
}

/** Whether any part of a value is known only when the test runs. */
export function holdsUnknown(value: unknown): boolean {
  return JSON.stringify(value)?.includes(mark) ?? false;
}

export function isUnknown(value: unknown): value is string {
  return typeof value === 'string' && value.includes(mark);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
