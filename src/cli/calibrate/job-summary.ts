import { appendFileSync } from 'node:fs';
import type { CalibrationReport } from '../../records/calibration.js';
import { messageOf } from '../../records/errors.js';
import { printError } from '../terminal.js';
import { judgeRows } from './report-text.js';

const headings = {
  met: '✅ Judge calibration',
  failed: '❌ Judge calibration: a gate is not met',
  unmeasured: '⚠️ Judge calibration: could not measure',
};

/** In GitHub Actions, adds the table of judges and the whole text report to the job's page. */
export function writeJobSummary(report: CalibrationReport, lines: readonly string[]): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  const [header = [], ...rows] = judgeRows(report.reports).map((row) =>
    row.map((cell) => plain(String(cell))),
  );
  const text = lines.join('\n');
  // Longer than any run of backticks inside it, so that no reply can close it.
  const fence = '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1,
  );
  const markdown = [
    `## ${headings[report.status]}\n`,
    `${plain(report.summary)}\n`,
    ...[header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`),
    `\n${fence}text\n${text}\n${fence}\n`,
  ];
  try {
    appendFileSync(file, `${markdown.join('\n')}\n`);
  } catch (error) {
    printError(`Cannot write the job summary: ${messageOf(error)}`);
  }
}

function plain(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&~$]/g, '\\$&');
}
