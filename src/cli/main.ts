#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf } from '../records/errors.js';
import { registerCacheCommand } from './cache/command.js';
import { registerCalibrateCommand } from './calibrate/command.js';
import { registerDoctorCommand } from './doctor.js';
import { registerInitCommand } from './init/command.js';
import { registerProbeCommand } from './probe/command.js';
import { registerReportCommand } from './report.js';
import { printError } from './terminal.js';

// Each command's file only declares its flags, and imports what does the work once it is run.
const program = new Command('judge-lens')
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride();

registerInitCommand(program);
registerCalibrateCommand(program);
registerProbeCommand(program);
registerReportCommand(program);
registerDoctorCommand(program);
registerCacheCommand(program);

// A reader such as `head` may leave early, which must not replace the exit code with a crash.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

program.parseAsync().catch((error: unknown) => {
  // Commander has printed its own message. Its exit code for a bad flag is 1, which here means a failed gate.
  if (!(error instanceof CommanderError)) printError(`error: ${messageOf(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
});
