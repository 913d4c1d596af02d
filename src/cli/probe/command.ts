import type { Command } from 'commander';
import { filled, wholeNumber } from '../flags.js';

export interface ProbeFlags {
  model?: string;
  limit?: number;
  add?: string;
  cache: boolean;
  dryRun?: boolean;
  json?: boolean;
}

export function registerProbeCommand(program: Command): void {
  program
    .command('probe')
    .description("find false passes with no labels, by trying bad replies on your tests' rubrics")
    .option('--model <id>', 'probe this judge in place of the one that each assertion had', filled)
    .option('--limit <n>', 'only the first n assertions', wholeNumber(1))
    .option('--add <dataset>', 'add what got through to a dataset, for review', filled)
    .option('--no-cache', 'neither read nor write the cache')
    .option('--dry-run', 'only say how many calls it would make')
    .option('--json', 'print the report as JSON')
    .addHelpText('after', '\nExit codes: 0 nothing got through, 1 something did, 2 could not measure.')
    .action(async (flags: ProbeFlags) => (await import('./probe.js')).probe(flags));
}
