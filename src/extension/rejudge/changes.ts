import { plainLine } from '../../records/plain-text.js';
import { scoresBehind } from '../../records/votes.js';
import { count, excerpt } from '../../records/wording.js';
import { type Judged, markOf, verdictLine, voteErrorsOf } from '../verdicts/wording.js';

/** One assertion's verdict before and after it was judged again. */
export interface Change {
  title: string;
  before?: Judged;
  after: Judged;
}

/** What changed, in a sentence or two. */
export function changeSummary(changes: readonly Change[]): string {
  const [only] = changes;
  if (!only || changes.length > 1) {
    const passed = changes.filter(({ after }) => after.outcome === 'pass').length;
    const changed = changes.filter(({ before, after }) => before?.outcome !== after.outcome).length;
    return `${passed}/${changes.length} passed, and ${count(changed, 'outcome')} changed.`;
  }
  const now = verdictLine(only.after);
  if (!only.before) return `${now}.`;
  const was = only.before.outcome === 'error' ? 'an error' : verdictLine(only.before);
  const earlier = new Map(only.before.verdict?.criteria.map(({ criterion, met }) => [criterion, met]));
  // Where the voters differ, the checklist is one voter's, and says nothing of the panel.
  const isShared = [only.before, only.after].every(({ verdict }) => !verdict || !scoresBehind(verdict));
  const flips = ((isShared && only.after.verdict?.criteria) || [])
    .filter(({ criterion, met }) => earlier.get(criterion) === !met)
    .map(
      ({ criterion, met }) => `Now ${met ? 'met' : 'unmet'}: ${excerpt(criterion, 80).replace(/\.$/, '')}.`,
    );
  return [was === now ? `${now}, as before.` : `${now} (was ${was}).`, ...flips.slice(0, 3)].join(' ');
}

/** One side of the comparison, as plain text with a line for each requirement. */
export function checklistText(changes: readonly Change[], side: 'before' | 'after'): string {
  const sections = changes.map(({ title, [side]: judged }) => [
    title,
    judged ? verdictLine(judged) : 'Not judged',
    ...(judged?.verdict ? [`Judge: ${judged.verdict.judge}`, ...voteErrorsOf(judged)] : []),
    ...(judged?.verdict?.criteria ?? []).flatMap((item) => [
      '',
      `${markOf(item)} ${item.criterion}`,
      item.why,
    ]),
  ]);
  return sections.map((lines) => `${lines.map(plainLine).join('\n')}\n`).join('\n\n');
}
