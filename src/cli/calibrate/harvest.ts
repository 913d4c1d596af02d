import { readableCases, textOnDisk } from '../../calibration/dataset/read.js';
import { addCasesToFile } from '../../calibration/dataset/write.js';
import { harvestDrafts } from '../../calibration/harvest.js';
import { count } from '../../records/wording.js';
import { projectAt } from '../../project/project.js';
import { invalidInput } from '../../records/errors.js';
import { runTestsFirst } from '../no-results.js';
import { print, printError, printJson } from '../terminal.js';
import type { CalibrateFlags } from './command.js';
import { reviewHelp } from './review-help.js';

export async function harvest(file: string, { limit, json }: CalibrateFlags): Promise<void> {
  const project = projectAt();
  const drafts = await harvestDrafts(project);
  if (drafts.length === 0) {
    throw invalidInput(
      `There is nothing to harvest: no test has judged anything in ${project.root}. ${runTestsFirst}`,
    );
  }
  const added = await addCasesToFile(file, drafts, project.root, limit);
  const { cases, mistakes } = readableCases({ text: textOnDisk(file), file });
  for (const { message } of mistakes) printError(`Note: ${message}`);
  const unreviewed = cases.filter(({ reviewed }) => !reviewed).length;
  if (json) return printJson({ file, added, total: cases.length + mistakes.length, unreviewed });
  print(
    added === 0
      ? `${file} already holds everything that tests judged.`
      : `Added ${count(added, 'case')} to ${file}, least certain first. Each is labelled with the judge's own verdict.`,
    ...reviewHelp(unreviewed, [file]),
  );
}
