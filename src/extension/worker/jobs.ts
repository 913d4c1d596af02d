import { carryOver } from '../../calibration/dataset/carry-over.js';
import { labelEdits } from '../../calibration/dataset/label-operation.js';
import { parseDataset, textOnDisk } from '../../calibration/dataset/read.js';
import { addCasesToFile, labelInFile } from '../../calibration/dataset/write.js';
import { harvestDrafts } from '../../calibration/harvest.js';
import { earlierJudgesIn } from '../../calibration/leaving-cases.js';
import { draftProbes } from '../../calibration/probe/plan.js';
import { reportOf } from '../../calibration/report.js';
import { openProject } from '../../project/project.js';
import type { RecordedInput } from '../../records/input.js';
import { readRunOutcomes, readRuns, writeRun } from '../../store/calibration-runs.js';
import { labelsIn } from '../datasets/labels.js';
import { calibrationPage, imagesOfCase, labelsPage, replaceAnswer } from '../panels/page-data.js';
import { firstResults } from '../workspace/first-results.js';
import { ResultsOwner } from '../workspace/result-changes.js';

const owner = new ResultsOwner();

/** The work that grows with the results or a dataset. None of it calls a model or needs the editor. */
export const jobs = {
  addCasesToFile,
  calibrationPage,
  carryOver,
  draftProbes: (root: string) => draftProbes(openProject(root)),
  earlierJudgesOf(root: string, inputs: RecordedInput[]) {
    const judgesOf = earlierJudgesIn(root);
    return inputs.map((input) => judgesOf(root, input));
  },
  firstResults,
  harvestDrafts: (root: string) => harvestDrafts(openProject(root)),
  imagesOfCase,
  labelEdits,
  labelInFile,
  labelsIn,
  labelsPage,
  parseDataset,
  readRunOutcomes,
  readRuns,
  replaceAnswer,
  reportOf,
  resultChanges: owner.changesIn.bind(owner),
  textOnDisk,
  writeRun,
};
export type Jobs = typeof jobs;
