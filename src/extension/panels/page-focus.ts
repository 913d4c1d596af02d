import type * as vscode from 'vscode';
import { showWaiting } from '../actions/pickers.js';

/**
 * Gives a page the keyboard, unless the person turns to something else while it loads.
 * The editor's own focus reaches a page only once it has loaded, and closes a palette that was opened meanwhile.
 * No API tells whether one is open, so a picker of ours holds the keyboard until then, and is hidden if it loses it.
 */
export class PageFocus implements vscode.Disposable {
  private isLoaded = false;
  private holder: vscode.QuickInput | undefined;
  private readonly subscription: vscode.Disposable;

  constructor(private readonly panel: vscode.WebviewPanel) {
    this.subscription = panel.onDidChangeViewState(() => {
      // A page that is out of sight is unloaded.
      if (panel.visible) return;
      this.isLoaded = false;
      this.letGo();
    });
  }

  request(): void {
    if (this.isLoaded) return this.panel.reveal();
    if (this.holder) return;
    this.holder = showWaiting(`Opening ${this.panel.title}…`);
    this.holder.onDidHide(() => this.letGo());
  }

  onLoaded(): void {
    const isWanted = this.holder !== undefined;
    this.isLoaded = true;
    this.letGo();
    if (isWanted) this.panel.reveal();
  }

  dispose(): void {
    this.subscription.dispose();
    this.letGo();
  }

  private letGo(): void {
    const { holder } = this;
    this.holder = undefined;
    holder?.dispose();
  }
}
