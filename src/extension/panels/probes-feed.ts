import { join } from 'node:path';
import { probeDrafts } from '../../calibration/probe/run.js';
import { lastProbeRun, type ProbeRun, probesFile, probesViewOf } from '../../report/probes.js';
import { assertTrusted } from '../actions/actions.js';
import { addDrafts } from '../datasets/add-drafts.js';
import type { Services } from '../services.js';
import { stampOf } from '../workspace/record-folder.js';
import type { Send } from './page.js';

/** Keeps a page in step with the last probe run, from the editor or from the command line. */
export class ProbesFeed {
  private shown: ProbeRun | undefined;
  private stamp = '';

  constructor(
    private readonly services: Services,
    private readonly send: Send,
  ) {}

  async sync(force: boolean = false): Promise<void> {
    await this.services.results.ready;
    const roots = this.services.results.projects.map(({ root }) => root);
    const stamp = roots.map((root) => stampOf(join(root, probesFile))).join();
    if (!force && stamp === this.stamp) return;
    this.stamp = stamp;
    this.shown = lastProbeRun(roots);
    await this.send({ type: 'probes', probes: this.shown && probesViewOf(this.shown) });
  }

  /** Keeps the replies that got through, for a person to review. */
  async addToDataset(): Promise<void> {
    assertTrusted();
    if (this.shown) await addDrafts(this.services, this.shown.root, probeDrafts(this.shown));
  }
}
