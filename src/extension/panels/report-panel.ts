import * as vscode from 'vscode';
import { type HostMessage, runCaseKey, type View } from '../../records/messages.js';
import type { ProbesView } from '../../records/report.js';
import type { Services } from '../services.js';
import { CalibrationFeed } from './calibration-feed.js';
import { type Handlers, type Send, senderTo, servePage } from './page.js';
import { refOf, ResultsFeed } from './results-feed.js';

export const reportViewType = 'judgeLens.report';
const pollMs = 500;

/** The host of the report's page. It owns the data, and sends all of it again whenever the page starts anew. */
export class ReportPanel {
  private readonly send: Send;
  private readonly results: ResultsFeed;
  private readonly calibration: CalibrationFeed;
  private readonly busy = new Set<string>();
  private probes: { view: ProbesView; addToDataset: () => unknown } | undefined;
  private lastShow: HostMessage | undefined;

  constructor(
    private readonly services: Services,
    readonly panel: vscode.WebviewPanel,
  ) {
    this.send = senderTo(panel);
    this.results = new ResultsFeed(services, this.send);
    this.calibration = new CalibrationFeed(services, this.send);
    panel.iconPath = vscode.Uri.joinPath(services.context.extensionUri, 'media/icon.png');
  }

  serve(): Promise<void> {
    const { services, panel } = this;
    const whileVisible = (work: () => Promise<void>) => () => {
      if (panel.visible) void services.actions.attempt(work);
    };
    const timer = setInterval(
      whileVisible(() => this.calibration.sync()),
      pollMs,
    );
    const subscriptions = [
      new vscode.Disposable(() => clearInterval(timer)),
      services.verdicts.onDidChange(whileVisible(() => this.results.sync())),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendSession()),
    ];
    return servePage(services, panel, { kind: 'report', handlers: this.handlers(), subscriptions });
  }

  /** Turns the page to a view, and to a result or a run in it. */
  show(view: View, key?: string): void {
    this.lastShow = { type: 'show', serial: Date.now(), view, key };
    void this.send(this.lastShow);
  }

  showProbes(view: ProbesView, addToDataset: () => unknown): void {
    this.probes = { view, addToDataset };
    void this.sendProbes();
    this.show('probes');
  }

  private async sendProbes(): Promise<void> {
    if (this.probes) await this.send({ type: 'probes', probes: this.probes.view });
  }

  private handlers(): Handlers {
    const { services, results, calibration } = this;
    return {
      ready: async () => {
        await Promise.all([
          this.sendSession(),
          this.sendProbes(),
          this.lastShow && this.send(this.lastShow),
          results.restart(),
        ]);
      },
      run: ({ action }) => vscode.commands.executeCommand(`judgeLens.${action}`, calibration.dataset),
      addProbes: () => this.probes?.addToDataset(),
      search: ({ query }) => results.search(query),
      loadDetail: ({ key }) => results.sendDetail(key),
      goToResult: ({ key }) => services.goTo(refOf(key)),
      labelResult: ({ key, expected }) => services.label(refOf(key), expected),
      rejudgeResult: ({ key, trial }) =>
        this.whileBusy(key, () => (trial ? services.rejudgeWith(refOf(key)) : services.rejudge(refOf(key)))),
      loadCalibration: ({ key }) => calibration.show(key),
      loadCase: ({ target }) => calibration.sendCase(target),
      goToCase: ({ target }) => calibration.goTo(target),
      changeRunCase: ({ target, change }) => calibration.change(target, change),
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
