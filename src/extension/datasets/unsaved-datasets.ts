import * as vscode from 'vscode';
import { messageOf } from '../../records/errors.js';
import { openDocumentAt } from '../panels/documents.js';
import { inWorker } from '../worker/in-worker.js';
import { editDocument } from '../workspace/edit-document.js';
import { oneAtATime } from '../workspace/one-at-a-time.js';
import { stampOf } from '../workspace/record-folder.js';
import { isDataset } from './dataset-files.js';
import { DatasetWriter, type UnsavedText } from './dataset-writer.js';
import { showWritten } from './show-written.js';

const pollMs = 500;

interface Watched {
  /** Its last two texts that were said to be saved. The editor tells of a first keystroke before it calls the text unsaved. */
  saved: { version: number; text: string }[];
  unsaved?: UnsavedText;
  /** The file's stamp when it was last caught up with, and the text's version if that failed. */
  caughtUp?: { stamp: string; failedAt?: number };
}

/** The editor's `DatasetWriter`. While a dataset has unsaved edits, whatever labels its file gains are put into them. */
export function createDatasetWriter(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): DatasetWriter {
  const watched = new Map<vscode.TextDocument, Watched>();
  const unsavedAt = (file: string): UnsavedText | undefined => {
    const document = openDocumentAt(file);
    return document && watched.get(document)?.unsaved;
  };
  const writer = new DatasetWriter(inWorker, unsavedAt, showWritten);

  const watch = (document: vscode.TextDocument): void => {
    const { uri, languageId, version, isDirty } = document;
    if (uri.scheme !== 'file' || !(/\.jsonc?$/.test(uri.path) || /^jsonc?$/.test(languageId))) return;
    const { saved = [], unsaved } = watched.get(document) ?? {};
    const earlier = saved.findLast((one) => one.version < version);
    if (!isDirty) {
      watched.set(document, {
        saved: [...(earlier ? [earlier] : []), { version, text: document.getText() }],
      });
    } else if (!unsaved) {
      const edit: UnsavedText['edit'] = (editsOf) =>
        editDocument(document, async (text) => {
          const edits = await editsOf(text);
          // Text that was saved or reverted meanwhile must not become unsaved again.
          return watched.get(document)?.unsaved?.edit === edit ? edits : [];
        });
      watched.set(document, { saved: [], unsaved: { base: earlier?.text, edit } });
    }
  };

  const catchUp = async (document: vscode.TextDocument): Promise<void> => {
    const state = watched.get(document);
    if (!state?.unsaved || !vscode.workspace.isTrusted) return;
    const { fileName, version } = document;
    const stamp = stampOf(fileName);
    if (state.caughtUp?.stamp === stamp && (state.caughtUp.failedAt ?? version) === version) return;
    try {
      if (isDataset(document)) await writer.catchUp(fileName);
      state.caughtUp = { stamp };
    } catch (error) {
      // Half-typed text is no JSON, so it is tried again after the next keystroke.
      log.debug(messageOf(error));
      state.caughtUp = { stamp, failedAt: version };
    }
  };

  const poll = oneAtATime(async () => void (await Promise.allSettled([...watched.keys()].map(catchUp))));
  const timer = setInterval(() => void poll(), pollMs);
  vscode.workspace.textDocuments.forEach(watch);
  context.subscriptions.push(
    new vscode.Disposable(() => clearInterval(timer)),
    vscode.workspace.onDidOpenTextDocument(watch),
    vscode.workspace.onDidChangeTextDocument(({ document }) => watch(document)),
    vscode.workspace.onDidCloseTextDocument((document) => watched.delete(document)),
    vscode.workspace.onWillSaveTextDocument((event) => event.waitUntil(catchUp(event.document))),
  );
  return writer;
}
