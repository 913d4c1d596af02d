import { addCases, labelMaterial } from '../../calibration/dataset/add-cases.js';
import { parseDataset } from '../../calibration/dataset/read.js';
import { addCasesToFile } from '../../calibration/dataset/write.js';
import { reportOf } from '../../calibration/report.js';
import { readRunOutcomes, readRuns, writeRun } from '../../store/calibration-runs.js';
import { caseAt, caseEdits } from '../datasets/cases.js';
import { labelEdits, labelsIn } from '../datasets/labels.js';
import { calibrationPage, labelsPage, replaceAnswer } from '../panels/page-data.js';

/** The work that grows with a dataset and cannot be cut into slices. None of it calls a model or needs the editor. */
export const jobs = {
  addCases,
  addCasesToFile,
  calibrationPage,
  caseAt,
  caseEdits,
  labelEdits,
  labelMaterial,
  labelsIn,
  labelsPage,
  parseDataset,
  readRunOutcomes,
  readRuns,
  replaceAnswer,
  reportOf,
  writeRun,
};
export type Jobs = typeof jobs;
