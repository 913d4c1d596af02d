import * as vscode from 'vscode';

// A picker closes by default when the focus moves, and a page that is loading or busy takes the focus late.
const staysOpen = { ignoreFocusOut: true };

type Items<Item> = readonly Item[] | Thenable<readonly Item[]>;

/** The row that the user picks, or nothing on Escape. */
export async function pickOne<Item extends vscode.QuickPickItem>(
  items: Items<Item>,
  options: Omit<vscode.QuickPickOptions, 'canPickMany'>,
): Promise<Item | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ...staysOpen });
}

/** The rows that the user ticks, or nothing on Escape. */
export async function pickMany<Item extends vscode.QuickPickItem>(
  items: Items<Item>,
  options: vscode.QuickPickOptions,
): Promise<Item[] | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ...staysOpen, canPickMany: true });
}

/** What the user types, or nothing on Escape. */
export async function askText(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return vscode.window.showInputBox({ ...options, ...staysOpen });
}

/** A picker with nothing to pick, which holds the keyboard. It alone is hidden when it loses the focus. */
export function showWaiting(placeholder: string): vscode.QuickInput {
  const picker = Object.assign(vscode.window.createQuickPick(), { placeholder, busy: true });
  picker.show();
  return picker;
}
