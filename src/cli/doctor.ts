import { type Command, Option } from 'commander';
import type { DoctorOptions } from './run-doctor.js';

export function registerDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description(
      'Show which judge would be used and why, where each setting comes from, and try one real call',
    )
    .option('--model <id>', 'try this judge or model instead')
    .addOption(new Option('--tier <tier>', "try this tier's model").choices(['simple', 'medium', 'complex']))
    .action(async (options: DoctorOptions) => {
      const { runDoctor } = await import('./run-doctor.js');
      process.exitCode = await runDoctor(options);
    });
}
