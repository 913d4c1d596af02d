import type { Command } from 'commander';
import { wholeNumber } from '../flags.js';

export function registerCacheCommand(program: Command): void {
  const cache = program.command('cache').description('inspect or clean the cached verdicts');
  cache
    .command('stats')
    .description('count the cached votes by model and by who asked')
    .option('--json', 'print the counts as JSON')
    .action(async (flags: { json?: boolean }) => (await import('./upkeep.js')).stats(flags));
  cache
    .command('prune')
    .description(
      'remove old votes that nothing uses, and leftover results, snapshots, images and damaged files',
    )
    .option('--older-than <days>', 'how old an unused vote must be', wholeNumber(0), 30)
    .option('--dry-run', 'only say what would go')
    .action(async (flags: { olderThan: number; dryRun?: boolean }) =>
      (await import('./upkeep.js')).prune(flags),
    );
  cache
    .command('clear')
    .description('remove every cached vote; results and datasets stay')
    .option('--dry-run', 'only say what would go')
    .action(async (flags: { dryRun?: boolean }) => (await import('./upkeep.js')).clear(flags));
}
