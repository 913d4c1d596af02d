import { count } from '../../records/wording.js';

/** Says how many cases await review, and each way to confirm them. */
export function reviewHelp(unreviewed: number, files: readonly string[]): string[] {
  if (unreviewed === 0) return [];
  const named = files.map((file) => (/^[\w./\\:-]+$/.test(file) ? file : `"${file}"`)).join(' ');
  return [
    `${count(unreviewed, 'unreviewed case counts', 'unreviewed cases count')} in no figure.`,
    '  One by one: correct "expected" where it is wrong, and set "reviewed": true. In VS Code, run "Judge: Review Labels".',
    `  All at once, when you have read them all: judge-lens calibrate ${named} --confirm-all`,
  ];
}
