import * as vscode from 'vscode';

/** What one page has done to a dataset. The editor's own undo would also take back an earlier label, or a reload. */
export class LabelHistory {
  /** For each label, whether it changed the text. */
  private steps: boolean[] = [];
  private version: number;

  constructor(private readonly document: vscode.TextDocument) {
    this.version = document.version;
  }

  async record(label: () => Promise<void>): Promise<void> {
    this.forgetIfEditedElsewhere();
    await label();
    this.steps.push(this.document.version !== this.version);
    this.version = this.document.version;
  }

  /** Labels are saved as they are given, and so is taking one back. The command acts on the active editor. */
  async undo(): Promise<void> {
    this.forgetIfEditedElsewhere();
    const changedText = this.steps.pop();
    if (!changedText) {
      const why =
        changedText === false ? 'That label changed nothing.' : 'There is no label of yours to undo.';
      return void vscode.window.showInformationMessage(why);
    }
    const wasSaved = !this.document.isDirty;
    await vscode.commands.executeCommand('undo');
    if (wasSaved) await this.document.save();
    this.version = this.document.version;
  }

  private forgetIfEditedElsewhere(): void {
    if (this.document.version !== this.version) this.steps = [];
    this.version = this.document.version;
  }
}
