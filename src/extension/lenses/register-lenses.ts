import * as vscode from 'vscode';

/** The editor waits a quarter of a second or more before it asks, and each reminder starts that wait again. */
const reminderDelaysMs = [1000, 2000, 4000];

/**
 * Registers lenses, and returns a function that has them drawn again. The editor drops a pending request for
 * lenses when it loses the focus, which leaves none, or an old pass on an edited line. So it is reminded.
 */
export function registerLenses(
  context: vscode.ExtensionContext,
  languages: readonly string[],
  provide: (document: vscode.TextDocument) => Promise<vscode.CodeLens[]>,
): () => void {
  const selector = languages.map((language) => ({ language, scheme: 'file' }));
  const changed = new vscode.EventEmitter<void>();
  const drawn = new WeakSet<vscode.TextDocument>();
  let visible: readonly vscode.TextEditor[] = [];
  let timer: NodeJS.Timeout | undefined;

  const isOwed = ({ document }: vscode.TextEditor): boolean =>
    !drawn.has(document) && vscode.languages.match(selector, document) > 0;
  const remind = ([delay, ...later] = reminderDelaysMs): void => {
    clearTimeout(timer);
    if (delay === undefined) return;
    timer = setTimeout(() => {
      if (!visible.some(isOwed)) return;
      changed.fire();
      remind(later);
    }, delay);
  };
  const expectRequests = (documents: readonly vscode.TextDocument[]): void => {
    for (const document of documents) drawn.delete(document);
    if (visible.some(isOwed)) remind();
  };
  const onVisible = (editors: readonly vscode.TextEditor[]): void => {
    const opened = editors.filter((editor) => !visible.includes(editor));
    visible = editors;
    expectRequests(opened.map(({ document }) => document));
  };
  const redraw = (): void => {
    changed.fire();
    expectRequests(visible.map(({ document }) => document));
  };

  onVisible(vscode.window.visibleTextEditors);
  context.subscriptions.push(
    changed,
    new vscode.Disposable(() => clearTimeout(timer)),
    vscode.window.onDidChangeVisibleTextEditors(onVisible),
    vscode.workspace.onDidGrantWorkspaceTrust(redraw),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && drawn.has(document)) expectRequests([document]);
    }),
    vscode.languages.registerCodeLensProvider(selector, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses(document) {
        drawn.add(document);
        return provide(document);
      },
    }),
  );
  return redraw;
}
