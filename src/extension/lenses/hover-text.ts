import { count, excerpt, scoreText } from '../../records/wording.js';
import { markdownText } from '../actions/inert-text.js';
import { byUrgency, type Entry, stateOf } from '../verdicts/entry.js';
import {
  entryLine,
  markOf,
  marks,
  responseOf,
  summaryOf,
  titleOf,
  voteErrorsOf,
} from '../verdicts/wording.js';

const mostEntries = 3;
const mostRequirements = 12;

const text = (words: string, most = 300): string => markdownText(excerpt(words, most));

/** The Markdown of an assertion's hover. Whatever a user or a model wrote is escaped. */
export function hoverTextOf(entries: readonly Entry[]): string {
  const isLoop = entries.length > 1;
  const rest = entries.length - mostEntries;
  return [
    ...(isLoop ? [`**${text(summaryOf(entries))}**`] : []),
    ...byUrgency(entries)
      .slice(0, mostEntries)
      .map((entry) => sectionOf(entry, isLoop)),
    ...(rest > 0 ? [`${count(rest, 'more verdict')} in the report`] : []),
  ].join('\n\n---\n\n');
}

function sectionOf(entry: Entry, isLoop: boolean): string {
  const { verdict, error, agent, check, notRun } = entry.result;
  const response = responseOf(entry.result);
  const minScore = verdict?.input.minScore;
  const notes = [
    ...(minScore === undefined ? [] : [`threshold ${scoreText(minScore, agent !== undefined)}`]),
    ...(isLoop ? [titleOf(entry.result)] : []),
    ...(verdict ? [verdict.judge] : []),
  ];
  const heading = [
    `**${text(stateOf(entry) === 'error' ? '⚠ Errored' : entryLine(entry))}**`,
    ...notes.map((note) => text(note)),
  ].join(' · ');
  if (notRun) return heading;
  if (entry.stale) return `${heading}\n\nRe\\-judge it, or run its test again\\.`;
  const criteria = (verdict?.criteria ?? []).toSorted((a, b) => Number(a.met) - Number(b.met));
  const rest = criteria.length - mostRequirements;
  return [
    heading,
    ...(response ? [`> ${text(response)}`] : []),
    ...(check?.explanation ? [text(check.explanation, 600)] : []),
    ...(error ? [text(error.message, 600)] : []),
    ...voteErrorsOf(entry.result).map((line) => `${marks.error} ${text(line, 700)}`),
    ...criteria.slice(0, mostRequirements).map((item) => {
      const requirement = item.met ? text(item.criterion) : `**${text(item.criterion)}**`;
      return `${markOf(item)} ${requirement} — ${text(item.why)}`;
    }),
    ...(rest > 0 ? [`${count(rest, 'more requirement')} in the report`] : []),
  ].join('\n\n');
}
