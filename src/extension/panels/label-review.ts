import * as vscode from 'vscode';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import { oneAtATime } from '../workspace/one-at-a-time.js';
import { stampOf } from '../workspace/record-folder.js';
import { rootOf } from '../workspace/workspace-results.js';
import { showLine } from './documents.js';
import { PageLabels } from './page-labels.js';
import { type Handlers, senderTo, servePage } from './page.js';

export const labelReviewViewType = 'judgeLens.labelReview';
const blindKey = 'blindReview';
const pollMs = 250;

/**
 * "Review Labels" shows the file on disk and writes straight to it. As a text editor it would share the document's
 * unsaved edits, its undo and its format on save.
 */
export function labelReviewProvider(services: Services): vscode.CustomReadonlyEditorProvider {
  return {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor: ({ uri }, panel) => serveLabelReview(services, uri, panel),
  };
}

function serveLabelReview(services: Services, uri: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
  const { workspaceState } = services.context;
  const send = senderTo(panel);
  const [file, root] = [uri.fsPath, rootOf(uri)];
  const sendSession = (): Promise<void> =>
    send({ type: 'session', trusted: vscode.workspace.isTrusted, busy: [] });
  let sent: string | undefined;
  const refresh = oneAtATime(async () => {
    const stamp = stampOf(file);
    if (stamp === sent || !panel.visible) return;
    sent = stamp;
    await send(await inWorker('labelsPage', file, root, workspaceState.get(blindKey, false)));
  });

  const labels = new PageLabels(services, panel, { fileOf: () => file, refresh });
  const handlers: Handlers = {
    ...labels.handlers,
    ready: () => {
      sent = undefined;
      return Promise.all([sendSession(), refresh()]);
    },
    setBlind: ({ blind }) => workspaceState.update(blindKey, blind),
    loadImages: async ({ ref }) =>
      send({ type: 'images', ref, images: await inWorker('imagesOfCase', file, root, ref) }),
    openText: ({ line = 1 }) => showLine(uri, line),
    run: ({ action }) => vscode.commands.executeCommand(`judgeLens.${action}`, uri),
  };
  const timer = setInterval(() => sent && void services.actions.attempt(refresh), pollMs);
  const subscriptions = [
    new vscode.Disposable(() => clearInterval(timer)),
    vscode.workspace.onDidGrantWorkspaceTrust(sendSession),
  ];
  return servePage(services, panel, { kind: 'labels', handlers, subscriptions });
}
