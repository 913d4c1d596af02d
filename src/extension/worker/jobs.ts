import { addCases, labelMaterial } from '../../calibration/dataset/add-cases.js';
import { parseDataset } from '../../calibration/dataset/read.js';
import { addCasesToFile } from '../../calibration/dataset/write.js';
import { harvestDrafts } from '../../calibration/harvest.js';
import { earlierJudgesIn } from '../../calibration/leaving-cases.js';
import { draftProbes } from '../../calibration/probe/plan.js';
import { reportOf } from '../../calibration/report.js';
import { openProject } from '../../project/project.js';
import type { RecordedInput } from '../../records/input.js';
import { readRunOutcomes, readRuns, writeRun } from '../../store/calibration-runs.js';
import { caseAt, caseEdits } from '../datasets/cases.js';
import { labelEdits, labelsIn } from '../datasets/labels.js';
import { calibrationPage, labelsPage, replaceAnswer } from '../panels/page-data.js';
import { firstResults } from '../workspace/first-results.js';
import { ResultsOwner } from '../workspace/result-changes.js';

const owner = new ResultsOwner();

/** The work that grows with the results or a dataset. None of it calls a model or needs the editor. */
export const jobs = {
  addCases,
  addCasesToFile,
  calibrationPage,
  caseAt,
  caseEdits,
  draftProbes: (root: string) => draftProbes(openProject(root)),
  earlierJudgesOf(root: string, inputs: RecordedInput[]) {
    const judgesOf = earlierJudgesIn(root);
    return inputs.map((input) => judgesOf(root, input));
  },
  firstResults,
  harvestDrafts: (root: string) => harvestDrafts(openProject(root)),
  labelEdits,
  labelMaterial,
  labelsIn,
  labelsPage,
  parseDataset,
  readRunOutcomes,
  readRuns,
  replaceAnswer,
  reportOf,
  resultChanges: owner.changesIn.bind(owner),
  writeRun,
};
export type Jobs = typeof jobs;
