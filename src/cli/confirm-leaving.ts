import { createInterface } from 'node:readline';
import type { Leaving } from '../calibration/leaving.js';
import { invalidInput } from '../records/errors.js';
import { count } from '../records/wording.js';
import { printError } from './terminal.js';

/** Throws unless somebody at a terminal agrees. `noun` is what `leaving` counts. */
export async function confirmLeaving(leaving: Leaving | undefined, noun: string): Promise<void> {
  if (!leaving) return;
  const finding = `The material of ${count(leaving.count, noun)} was last given to ${leaving.from}, and this would send it to another server, that of ${leaving.to}.`;
  if (process.stdin.isTTY && process.stderr.isTTY) {
    printError(finding);
    if (/^y(es)?$/i.test((await answerTo('Send it? [y/N] ')).trim())) return;
    throw invalidInput('Nothing was sent. To choose the judge, add --model <judge>.');
  }
  throw invalidInput(`${finding} Nothing was sent. To choose the judge, add --model <judge>.`);
}

/** Ctrl-C and Ctrl-D give an empty answer. */
function answerTo(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.once('close', () => resolve(''));
    terminal.question(question, (answer) => {
      resolve(answer);
      terminal.close();
    });
  });
}
