import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Gates, Scope } from '../../records/calibration.js';
import type { Grading } from '../../records/input.js';
import {
  filled,
  kappa,
  maximumShare,
  refuseFlagsKeptByNpm,
  repeated,
  shard,
  share,
  wholeNumber,
} from '../flags.js';

export interface CalibrateFlags extends Gates, Scope {
  model?: string[];
  jury?: string[][];
  samples?: number[];
  grading?: Grading[];
  cache: boolean;
  harvest?: string;
  confirmAll?: boolean;
  json?: boolean;
}

function grading(text: string): Grading {
  if (text === 'reasoned' || text === 'direct') return text;
  throw new InvalidArgumentError('Give reasoned or direct.');
}

export function registerCalibrateCommand(program: Command): void {
  const command = program
    .command('calibrate')
    .description("measure a judge against people's labels")
    .argument('[dataset...]', 'files of labelled cases (default: tests/ai-judge/calibration.json)')
    .option('--model <id>', 'a judge to measure; repeat it to compare', repeated(filled))
    .option(
      '--jury <a,b>',
      'models that vote as one judge; repeats',
      repeated((text) => text.split(',').map(filled)),
    )
    .option('--samples <n>', 'votes per model; repeats', repeated(wholeNumber(1)))
    .option('--grading <way>', 'reasoned or direct; repeats', repeated(grading))
    .option('--min-accuracy <share>', 'gate: 0.9, 90 or 90%', share)
    .option('--min-kappa <kappa>', 'gate: such as 0.6', kappa)
    .option('--max-false-pass <n>', 'gate: how many cases that people failed may pass', wholeNumber(0))
    .option('--max-false-pass-rate <share>', 'gate: the same, as a share of those cases', maximumShare)
    .option('--no-cache', 'judge everything again, and neither read nor write the cache')
    .option('--shard <i/n>', 'judge one of n parts', shard)
    .option('--confirm-all', 'first mark every unreviewed label as checked');
  const measuring = command.options.map((option) => option.attributeName());
  command
    .addOption(
      new Option('--harvest <file>', 'add what tests judged to a dataset for review, and measure nothing')
        .argParser(filled)
        .conflicts(measuring),
    )
    .option('--limit <n>', 'only the first n cases', wholeNumber(1))
    .option('--json', 'print the report as JSON')
    .addHelpText('after', '\nExit codes: 0 gates met, 1 a gate is not met, 2 could not measure.')
    .action(async (datasets: string[], flags: CalibrateFlags) => {
      refuseFlagsKeptByNpm(command);
      if (flags.harvest === undefined) return (await import('./measure.js')).measure(datasets, flags);
      if (datasets.length > 0)
        command.error('error: --harvest names its own file, and takes no other dataset');
      return (await import('./harvest.js')).harvest(flags.harvest, flags);
    });
}
