import pLimit from 'p-limit';
import * as vscode from 'vscode';
import type { Changed } from '../../calibration/dataset/change-case.js';
import type { CaseRef } from '../../records/case-ref.js';
import type { CaseChange } from '../../records/dataset.js';
import { messageOf } from '../../records/errors.js';
import type { CaseTarget } from '../../records/messages.js';
import { assertTrusted } from '../actions/actions.js';
import { inertText } from '../actions/inert-text.js';
import type { Services } from '../services.js';
import { type Handlers, type Send, senderTo } from './page.js';

interface LabelledPage {
  fileOf(target: CaseTarget): string;
  /** Sends the page its cases as they now are. */
  refresh(): Promise<void>;
}

/** The labels and notes that one panel gives, and their undo. They outlast its page, which ends when it is hidden. */
export class PageLabels {
  // An undo must wait for the label that it takes back.
  private readonly inTurn = pLimit(1);
  /** A step that changed nothing is kept too, so that undoing it leaves the one before. */
  private readonly steps: { file: string; changed?: Changed }[] = [];
  private draft: { target: CaseTarget; note: string } | undefined;
  private readonly send: Send;

  readonly handlers: Handlers = {
    changeCase: ({ serial, target, change }) => {
      if (change.note !== undefined) this.draft = undefined;
      return this.settle(serial, () => this.change(target, change));
    },
    undo: ({ serial }) => this.settle(serial, () => this.undo()),
    draftNote: ({ draft }) => (this.draft = draft),
  };

  constructor(
    private readonly services: Services,
    panel: vscode.WebviewPanel,
    private readonly page: LabelledPage,
  ) {
    this.send = senderTo(panel);
    panel.onDidChangeViewState(() => panel.visible || this.saveDraft());
    panel.onDidDispose(() => this.saveDraft());
  }

  /** A page is ended without notice, so its note is saved from here. */
  private saveDraft(): void {
    const { draft } = this;
    this.draft = undefined;
    if (!draft) return;
    void this.services.actions.attempt(() =>
      this.inTurn(() => this.change(draft.target, { note: draft.note })),
    );
  }

  /** Tells the page how its request ended, once the page has the outcome to show. */
  private settle(serial: string, work: () => Promise<CaseRef | undefined>): Promise<void> {
    const { actions } = this.services;
    return this.inTurn(async () => {
      const ref = await actions.attempt(work);
      await actions.attempt(() => this.page.refresh());
      await this.send({ type: 'settled', serial, ref });
    });
  }

  private async change(target: CaseTarget, change: CaseChange): Promise<CaseRef | undefined> {
    try {
      assertTrusted();
      const file = this.page.fileOf(target);
      this.steps.push({
        file,
        changed: await this.services.datasets.label(file, { ref: target.ref, change }),
      });
      return target.ref;
    } catch (error) {
      // Nor may an undo of what failed take back the step before it.
      this.steps.push({ file: '' });
      if (!change.note) throw error;
      void offerNote(change.note, error);
      return undefined;
    }
  }

  private async undo(): Promise<CaseRef | undefined> {
    const step = this.steps.at(-1);
    // A step that is refused stays, or trying again would take back the label before it.
    if (step?.changed) await this.services.datasets.label(step.file, { undo: step.changed });
    this.steps.pop();
    if (step?.changed) return step.changed.ref;
    this.services.actions.notify(
      'Information',
      step ? 'That label changed nothing.' : 'There is no label of yours to undo.',
    );
    return undefined;
  }
}

/** Hands back a note that could not be saved. */
async function offerNote(note: string, error: unknown): Promise<void> {
  const message = inertText(`Your note was not saved. ${messageOf(error)} It said: ${note}`);
  if (await vscode.window.showErrorMessage(message, 'Copy Note')) await vscode.env.clipboard.writeText(note);
}
