import { assertTrusted } from '../actions/actions.js';
import { addDrafts } from '../datasets/add-drafts.js';
import { datasetOf } from '../datasets/dataset-files.js';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import { pickProject } from '../workspace/pick-project.js';
import { rootOf } from '../workspace/workspace-results.js';

/** Drafts a case from everything that the tests judged. It calls no model. */
export function registerHarvest(services: Services): void {
  services.actions.command('harvest', async (given?: unknown) => {
    assertTrusted();
    const dataset = datasetOf(given);
    const root = dataset ? rootOf(dataset) : await pickProject(services.results, 'Harvest');
    if (!root) return;
    const drafts = await inWorker('harvestDrafts', root);
    if (drafts.length > 0) return addDrafts(services, root, drafts, dataset);
    services.actions.notify(
      'Information',
      'Nothing has been judged yet. Run your tests, and then harvest their verdicts.',
    );
  });
}
