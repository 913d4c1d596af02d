import type { Command } from 'commander';
import type { ReportOptions } from './run-report.js';

export function registerReportCommand(program: Command): void {
  program
    .command('report')
    .description('Write the latest results and calibration runs as one self-contained HTML file')
    .option('-o, --out <file>', 'where to write it (default: .judge/report.html in the project)')
    .action(async (options: ReportOptions) => {
      const { runReport } = await import('./run-report.js');
      await runReport(options);
    });
}
