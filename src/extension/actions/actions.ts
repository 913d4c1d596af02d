import * as vscode from 'vscode';
import { progressListeners } from '../../providers/embedded/progress.js';
import { JudgeError, messageOf } from '../../records/errors.js';
import { isMendedByStoredKey } from '../models/stored-keys.js';
import { inertText } from './inert-text.js';

const selectModel = { title: 'Select Model', command: 'judgeLens.selectModel' };
const setApiKey = { title: 'Set API Key', command: 'judgeLens.setApiKey' };

function fixFor({ code, message }: JudgeError): vscode.Command | undefined {
  if (code === 'NO_MODEL' || code === 'MODEL_NOT_FOUND') return selectModel;
  return (code === 'MISSING_KEY' || code === 'AUTH') && isMendedByStoredKey(message) ? setApiKey : undefined;
}

/** Thrown in place of any action that would run the workspace's code, call a model or write a file. */
class Untrusted extends Error {}

export function assertTrusted(): void {
  if (vscode.workspace.isTrusted) return;
  throw new Untrusted(
    'Judge Lens only shows results in Restricted Mode. Trust this workspace to judge or label.',
  );
}

export type Progress = vscode.Progress<{ message?: string; increment?: number }>;

/** Runs what a user asked for, so that every failure is shown once, with its fix. */
export class Actions {
  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Registers `judgeLens.<name>`. */
  command<Args extends unknown[]>(name: string, handler: (...args: Args) => unknown): void {
    this.context.subscriptions.push(
      vscode.commands.registerCommand(`judgeLens.${name}`, (...args: Args) =>
        this.attempt(() => handler(...args)),
      ),
    );
  }

  /** Resolves to `undefined` if `work` threw, after showing why. */
  async attempt<Value>(work: () => Value | PromiseLike<Value>): Promise<Value | undefined> {
    try {
      return await work();
    } catch (error) {
      this.report(error);
      return undefined;
    }
  }

  /** Shows cancellable progress while `work` runs. It rejects as `work` does. */
  async withProgress<Value>(
    title: string,
    work: (signal: AbortSignal, progress: Progress) => Promise<Value>,
  ): Promise<Value> {
    this.log.info(title);
    return vscode.window.withProgress(
      { title: inertText(title), location: vscode.ProgressLocation.Notification, cancellable: true },
      async (progress, token) => {
        const controller = new AbortController();
        token.onCancellationRequested(() => controller.abort());
        // An embedded model is downloaded inside whichever action first needs it.
        const onDownload = (line: string): void => progress.report({ message: inertText(line) });
        progressListeners.add(onDownload);
        try {
          return await work(controller.signal, progress);
        } finally {
          progressListeners.delete(onDownload);
        }
      },
    );
  }

  /** Asks in a dialog before something that costs. */
  async confirm(question: string, button: string, detail?: string): Promise<boolean> {
    return (await vscode.window.showInformationMessage(question, { modal: true, detail }, button)) === button;
  }

  /** Shows a notice whose buttons run commands, and does not wait for it. */
  notify(level: 'Information' | 'Warning' | 'Error', message: string, ...buttons: vscode.Command[]): void {
    void vscode.window[`show${level}Message`](inertText(message), ...buttons).then(
      (chosen) =>
        chosen && vscode.commands.executeCommand(chosen.command, ...((chosen.arguments ?? []) as unknown[])),
    );
  }

  report(error: unknown): void {
    if (error instanceof Untrusted) {
      return this.notify('Warning', error.message, {
        title: 'Manage Trust',
        command: 'workbench.trust.manage',
      });
    }
    const known = error instanceof JudgeError ? error : undefined;
    if (known?.code === 'CANCELLED') return this.log.info('Cancelled.');
    this.log.error(!known && error instanceof Error ? error : messageOf(error));
    const fix = known && fixFor(known);
    this.notify('Error', messageOf(error), fix ?? { title: 'Show Log', command: 'judgeLens.showLog' });
  }
}
