import { type Command, Option } from 'commander';
import type { Runner } from '../../calibration/setup/survey.js';
import { print } from '../terminal.js';

export function registerInitCommand(program: Command): void {
  program
    .command('init')
    .description('add an example test, a starter dataset, the config file and a nightly workflow')
    .addOption(
      new Option('--runner <name>', 'the test runner, if not the one detected').choices([
        'playwright',
        'vitest',
        'jest',
      ]),
    )
    .action(async ({ runner }: { runner?: Runner }) => {
      const { setUpProject } = await import('../../calibration/setup/set-up-project.js');
      const { changes, nextSteps } = setUpProject(process.cwd(), { runner });
      print(
        ...changes.map(({ action, file, what }) => `${action.padEnd(8)}${file}: ${what}`),
        '',
        'Next:',
        ...nextSteps.map((step) => `- ${step}`),
      );
    });
}
