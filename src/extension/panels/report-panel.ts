import * as vscode from 'vscode';
import { type HostMessage, runCaseKey, type View } from '../../records/messages.js';
import type { Services } from '../services.js';
import { refOf } from '../workspace/project-results.js';
import { CalibrationFeed } from './calibration-feed.js';
import { PageFocus } from './page-focus.js';
import { PageLabels } from './page-labels.js';
import { type Handlers, type Send, senderTo, servePage } from './page.js';
import { ProbesFeed } from './probes-feed.js';
import { ResultsFeed } from './results-feed.js';

export const reportViewType = 'judgeLens.report';
const pollMs = 500;

/** The host of the report's page. It owns the data, and sends all of it again whenever the page starts anew. */
export class ReportPanel {
  private readonly send: Send;
  private readonly results: ResultsFeed;
  private readonly calibration: CalibrationFeed;
  private readonly probes: ProbesFeed;
  private readonly busy = new Set<string>();
  private lastShow: HostMessage | undefined;
  readonly focus: PageFocus;

  constructor(
    private readonly services: Services,
    readonly panel: vscode.WebviewPanel,
  ) {
    this.send = senderTo(panel);
    this.focus = new PageFocus(panel);
    this.results = new ResultsFeed(services, this.send);
    this.calibration = new CalibrationFeed(services, this.send);
    this.probes = new ProbesFeed(services, this.send);
    panel.iconPath = vscode.Uri.joinPath(services.context.extensionUri, 'media/icon.png');
  }

  serve(): Promise<void> {
    const { services, panel } = this;
    const whileVisible = (work: () => Promise<unknown>) => () => {
      if (panel.visible) void services.actions.attempt(work);
    };
    const timer = setInterval(
      whileVisible(() => Promise.all([this.calibration.sync(), this.probes.sync()])),
      pollMs,
    );
    const subscriptions = [
      new vscode.Disposable(() => clearInterval(timer)),
      services.verdicts.onDidChange(whileVisible(() => this.results.sync())),
      this.focus,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendSession()),
    ];
    return servePage(services, panel, { kind: 'report', handlers: this.handlers(), subscriptions });
  }

  /** Turns the page to a view, and to a result or a run in it. */
  show(view: View, key?: string): void {
    this.lastShow = { type: 'show', serial: Date.now(), view, key };
    void this.send(this.lastShow);
    // The page may have this result open already, from before a trial.
    if (view === 'results' && key) void this.services.actions.attempt(() => this.results.sendDetail(key));
  }

  private handlers(): Handlers {
    const { services, results, calibration } = this;
    const labels = new PageLabels(services, this.panel, {
      fileOf: (target) => calibration.fileOf(target),
      refresh: calibration.sync,
    });
    return {
      ...labels.handlers,
      ready: async () => {
        this.focus.onLoaded();
        await Promise.all([
          this.sendSession(),
          this.probes.sync(true),
          this.lastShow && this.send(this.lastShow),
          results.restart(),
        ]);
      },
      run: ({ action }) => vscode.commands.executeCommand(`judgeLens.${action}`, calibration.dataset),
      addProbes: ({ keys }) => this.probes.addToDataset(keys),
      goToProbe: ({ key }) => this.probes.goTo(key),
      search: ({ query }) => results.search(query),
      loadDetail: ({ key }) => results.sendDetail(key),
      goToResult: ({ key }) => services.goTo(refOf(key)),
      labelResult: ({ key, expected }) => services.label(refOf(key), expected),
      rejudgeResult: ({ key, trial }) =>
        this.whileBusy(key, () => (trial ? services.rejudgeWith(refOf(key)) : services.rejudge(refOf(key)))),
      loadCalibration: ({ key }) => calibration.show(key),
      loadCase: ({ target }) => calibration.sendCase(target),
      goToCase: ({ target }) => calibration.goTo(target),
      rejudgeCase: ({ target }) => this.whileBusy(runCaseKey(target), () => calibration.rejudge(target)),
    };
  }

  /** A second click while the judge is at work pays for nothing. */
  private async whileBusy(key: string, work: () => Promise<void>): Promise<void> {
    if (this.busy.has(key)) return;
    this.busy.add(key);
    try {
      await Promise.all([this.sendSession(), work()]);
    } finally {
      this.busy.delete(key);
      await this.sendSession();
    }
  }

  private sendSession(): Promise<void> {
    return this.send({ type: 'session', trusted: vscode.workspace.isTrusted, busy: [...this.busy] });
  }
}
