import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { benchFolder, repository, userPath } from './harness/folders.js';
import { compileWorkers, installProduct, packageExtension } from './harness/install.js';
import { isRerun, rerunIsolated, startLoopback } from './harness/isolation.js';
import { stopChildrenOnExit } from './harness/processes.js';
import { currentLoad, describeHardware, progress, publish, type Report } from './harness/report.js';
import { convertedSmolLm3 } from './model/embedded.js';
import { allSets } from './model/sets.js';
import { prefixSuite } from './model/prefix-suite.js';
import { modelSuite, modelTools } from './model/suite.js';
import { journeys } from './scale/journeys.js';
import { scaleSuite } from './scale/suite.js';
import { stubSuite } from './stub/suite.js';

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above zero.');
  return Number(text);
}

function someOf(flags: string, description: string, choices: readonly string[], preset = choices): Option {
  return new Option(flags, description).choices(choices).default(preset);
}

const program = new Command('npm run bench --');

/** Installing needs the registry, so it comes first. The suite then runs where there is only loopback. */
function suite<Options>(name: string, summary: string, run: (options: Options) => Promise<Report>): Command {
  return program
    .command(name)
    .description(summary)
    .option('--no-install', 'measure the build that the last run installed')
    .action(async (options: Options & { install: boolean }) => {
      if (isRerun) {
        startLoopback();
        stopChildrenOnExit();
        return publish(name, () => run(options));
      }
      if (options.install) {
        progress('Building, packing and installing Judge Lens');
        installProduct();
      }
      await compileWorkers();
      process.exitCode = await rerunIsolated();
    });
}

suite('stub', 'Overhead beside the peers, against a loopback stub', stubSuite).option(
  '--rounds <n>',
  'how many runs each median is taken from',
  count,
  3,
);

suite('scale', 'Every feature on small input and on ten times as much', scaleSuite).addOption(
  someOf('--only <names...>', 'the journeys to run', Object.keys(journeys)),
);

suite('agent-prefix', 'Five agent checks of one transcript against one, on a real model', prefixSuite)
  .requiredOption('--models-folder <folder>', "Ollama's models folder", userPath)
  .requiredOption('--model <name>', 'its name in Ollama')
  .option('--rounds <n>', 'how many times each is timed', count, 1);

suite('model', 'Verdicts and speed beside the peers, on a real model', modelSuite)
  .option('--model <model>', 'a GGUF file, or with --models-folder its name in Ollama', convertedSmolLm3)
  .option('--models-folder <folder>', 'serve the model with Ollama, from this folder', userPath)
  .requiredOption('--data <folder>', 'holds <set>.json for each set', userPath)
  .addOption(
    new Option('--half <half>', 'tune on the first, report on the second')
      .choices(['first', 'second'])
      .default('second'),
  )
  .option('--limit <n>', 'at most this many cases of each set', count)
  .addOption(someOf('--sets <names...>', 'the sets to judge', allSets))
  .addOption(someOf('--tools <names...>', 'the tools that judge', modelTools))
  .addOption(
    someOf('--redo <names...>', 'measure these again, even where saved', [...modelTools, 'floor'], []),
  )
  .option('--probe-rubrics <n>', 'how many rubrics are probed', count, 6)
  .option('--slots <n>', 'how many requests Ollama works on at once', count, 4)
  .option('--deadline <seconds>', 'for one request', count, 240);

// No peer runs here, so it needs no namespace.
program
  .command('editor')
  .description('The report in real VS Code, with 100 results and with 10,000')
  .action(() => {
    packageExtension();
    const loadBefore = currentLoad();
    execFileSync(process.execPath, [...process.execArgv, join(benchFolder, 'editor.ts')], {
      cwd: repository,
      stdio: 'inherit',
    });
    console.log(describeHardware(loadBefore));
  });

await program.parseAsync();
