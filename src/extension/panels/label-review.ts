import { dirname } from 'node:path';
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { imagesOf } from '../../report/details.js';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import { oneAtATime } from '../workspace/one-at-a-time.js';
import { rootOf } from '../workspace/workspace-results.js';
import { editCase, showLine, textOf } from './documents.js';
import { LabelHistory } from './label-history.js';
import { type Handlers, senderTo, servePage } from './page.js';

export const labelReviewViewType = 'judgeLens.labelReview';
/** Lets a burst of typing in the text beside it, or of labels, be read once. */
const settleMs = 30;

/** The host of "Review Labels". The document is the only state: every label is an edit of its text. */
export function serveLabelReview(
  services: Services,
  document: vscode.TextDocument,
  panel: vscode.WebviewPanel,
): Promise<void> {
  const send = senderTo(panel);
  const root = rootOf(document.uri);
  const sendSession = (): Promise<void> =>
    send({ type: 'session', trusted: vscode.workspace.isTrusted, busy: [] });
  let undone = false;
  let timer: NodeJS.Timeout | undefined;
  const sendDataset = oneAtATime(async () => {
    const wasUndone = undone;
    undone = false;
    await send(await inWorker('labelsPage', textOf(document), root, wasUndone));
  });

  // An undo must wait for the label that it takes back.
  const inTurn = pLimit(1);
  const history = new LabelHistory(document);
  const handlers: Handlers = {
    ready: () => Promise.all([sendSession(), sendDataset()]),
    changeCase: ({ target, change }) =>
      inTurn(() => history.record(() => editCase(services, document, target, change))),
    undo: () => inTurn(() => (panel.active ? history.undo() : undefined)),
    loadImages: async ({ target }) => {
      const { input } = await inWorker('caseAt', textOf(document), target);
      const images = imagesOf(input, root, dirname(document.fileName));
      return send({ type: 'images', material: target.material, images });
    },
    openText: ({ line = 1 }) => showLine(document.uri, line),
    run: ({ action }) => vscode.commands.executeCommand(`judgeLens.${action}`, document.uri),
  };
  const subscriptions = [
    new vscode.Disposable(() => clearTimeout(timer)),
    vscode.workspace.onDidGrantWorkspaceTrust(sendSession),
    vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document !== document || event.contentChanges.length === 0) return;
      undone ||= event.reason !== undefined;
      clearTimeout(timer);
      timer = setTimeout(() => panel.visible && void services.actions.attempt(sendDataset), settleMs);
    }),
  ];
  return servePage(services, panel, { kind: 'labels', handlers, subscriptions });
}
