import type * as vscode from 'vscode';
import { describeIssues } from '../../records/issues.js';
import { type HostMessage, type PageMessage, pageMessageSchema } from '../../records/messages.js';
import { pageHtml } from '../../report/page-html.js';
import type { Services } from '../services.js';

/** What a panel does with each message that its page may send. Any other is ignored. */
export type Handlers = { [Message in PageMessage as Message['type']]?: (message: Message) => unknown };

/** A large message is given as the bytes of its JSON. */
export type Send = (message: HostMessage | Uint8Array) => Promise<void>;

/** Sends to a panel's page. A hidden page does not exist, and asks for everything again when it is shown. */
export function senderTo(panel: vscode.WebviewPanel): Send {
  let open = true;
  panel.onDidDispose(() => (open = false));
  return async (message) => {
    if (open && panel.visible) await panel.webview.postMessage(message);
  };
}

/** Loads a page into a panel, and answers it until the panel closes, which also ends `subscriptions`. */
export async function servePage(
  { actions, log }: Services,
  panel: vscode.WebviewPanel,
  page: { kind: 'report' | 'labels'; handlers: Handlers; subscriptions: vscode.Disposable[] },
): Promise<void> {
  const { webview } = panel;
  const listener = webview.onDidReceiveMessage((data) => {
    const { data: message, error } = pageMessageSchema.safeParse(data);
    if (error) return log.warn(`A page sent a message that was ignored: ${describeIssues(error)}`);
    const handle = page.handlers[message.type] as ((message: PageMessage) => unknown) | undefined;
    void actions.attempt(() => handle?.(message));
  });
  let open = true;
  panel.onDidDispose(() => {
    open = false;
    for (const subscription of [listener, ...page.subscriptions]) subscription.dispose();
  });
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
  const html = await pageHtml(page.kind);
  if (open) webview.html = html.join('');
}
