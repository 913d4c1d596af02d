import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { probeDrafts } from '../../calibration/probe/run.js';
import { invalidInput } from '../../records/errors.js';
import { isInside } from '../../report/paths.js';
import {
  findingsOf,
  lastProbeRun,
  type ProbeRun,
  probesFile,
  probesViewOf,
  type RecordedFinding,
} from '../../report/probes.js';
import { assertTrusted } from '../actions/actions.js';
import { addDrafts } from '../datasets/add-drafts.js';
import type { Services } from '../services.js';
import { stampOf } from '../workspace/record-folder.js';
import { showLine } from './documents.js';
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

  /** Keeps these replies, which got through, for a person to review. */
  async addToDataset(keys: readonly string[]): Promise<void> {
    assertTrusted();
    const { root, findings } = this.find(keys);
    const letThrough = findings.flatMap(({ verdict, ...probe }) =>
      verdict && !probe.onlyForbids ? { ...probe, verdict } : [],
    );
    await addDrafts(this.services, root, probeDrafts({ letThrough }));
  }

  /** Shows a probe's assertion where it stands now, or else where it stood. */
  async goTo(key: string): Promise<void> {
    const { root, findings } = this.find([key]);
    const { result: id, source = '' } = findings[0] ?? {};
    await this.services.verdicts.ready;
    if (id && this.services.verdicts.find({ root, id })?.place) return this.services.goTo({ root, id });
    const [, file = '', line = '1'] = /^(.*?)(?::(\d+))?$/s.exec(source) ?? [];
    const path = join(root, file);
    if (file === '' || !existsSync(path) || !isInside(root, path))
      throw invalidInput("This probe's assertion is no longer in the project. Probe again.");
    await showLine(vscode.Uri.file(path), Math.max(1, Number(line)), vscode.ViewColumn.One);
  }

  private find(keys: readonly string[]): { root: string; findings: RecordedFinding[] } {
    const wanted = new Set(keys);
    const findings = this.shown ? findingsOf(this.shown).filter(({ key }) => wanted.has(key)) : [];
    if (!this.shown || findings.length < wanted.size)
      throw invalidInput('That probe run has just been replaced. Try again.');
    return { root: this.shown.root, findings };
  }
}
