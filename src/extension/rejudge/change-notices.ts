import * as vscode from 'vscode';
import type { Services } from '../services.js';
import { type Change, changeSummary, checklistText } from './changes.js';

const scheme = 'judge-lens-checklist';
const mostKept = 40;

/** Says what a new judgement changed, and opens the two checklists side by side on request. */
export class ChangeNotices {
  private readonly texts = new Map<string, string>();
  private count = 0;

  constructor(private readonly services: Services) {
    services.context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        provideTextDocumentContent: ({ path }) => this.texts.get(path),
      }),
    );
  }

  show(heading: string, changes: readonly Change[], footnote = ''): void {
    const message = `${heading}: ${changeSummary(changes)} ${footnote}`.trim();
    const sides = (['before', 'after'] as const).map((side) => this.keep(checklistText(changes, side)));
    const compare = {
      title: 'Compare',
      command: 'vscode.diff',
      arguments: [...sides, `Verdict ↔ ${heading}`],
    };
    this.services.log.info(message);
    this.services.actions.notify(
      'Information',
      message,
      ...(changes.some(({ before }) => before) ? [compare] : []),
    );
  }

  private keep(text: string): vscode.Uri {
    const pathOf = (number: number): string => `/checklist-${number}.txt`;
    this.texts.set(pathOf(++this.count), text).delete(pathOf(this.count - mostKept));
    return vscode.Uri.from({ scheme, path: pathOf(this.count) });
  }
}
