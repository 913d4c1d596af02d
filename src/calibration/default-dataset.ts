import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { defaultDatasetFile, starterDatasetFile } from '../records/dataset.js';

/** The file that is measured when none is named: the project's own, or until there is one, the starter cases. */
export function defaultDataset(root: string): string {
  const own = join(root, defaultDatasetFile);
  const starter = join(root, starterDatasetFile);
  return !existsSync(own) && existsSync(starter) ? starter : own;
}
