import * as vscode from 'vscode';
import type { Changed } from '../../calibration/dataset/change-case.js';
import { placeOf } from '../../calibration/recorded.js';
import { type Label, labelOf } from '../../records/dataset.js';
import { invalidInput } from '../../records/errors.js';
import { assertTrusted } from '../actions/actions.js';
import { inertText } from '../actions/inert-text.js';
import { pickOne } from '../actions/pickers.js';
import type { Services } from '../services.js';
import type { Entry } from '../verdicts/entry.js';
import { pickEntry, resolveTarget, type Target } from '../verdicts/targets.js';
import { responseOf, titleOf } from '../verdicts/wording.js';
import { isFromCache } from '../workspace/cached-results.js';
import { targetDataset } from './dataset-files.js';

type Choose = (judgeSaid: Label, entry: Entry) => Label | Promise<Label | undefined>;

const opposite = (label: Label): Label => (label === 'pass' ? 'fail' : 'pass');

/** Saves a judged response into a dataset, with a person's label. */
export function registerLabel(services: Services): void {
  services.actions.command('label', (target?: Target & { expected?: Label }) =>
    label(services, target, (judgeSaid, entry) => target?.expected ?? ask(judgeSaid, entry)),
  );
  services.actions.command('labelWrong', (target?: Target) => label(services, target, opposite));
  services.actions.command('undoLabel', (uri: vscode.Uri, undo: Changed) => {
    assertTrusted();
    return services.datasets.label(uri.fsPath, { undo });
  });
}

async function label(services: Services, target: Target | undefined, choose: Choose): Promise<void> {
  assertTrusted();
  const entry = await pickEntry((await resolveTarget(services.verdicts, target)).entries, 'Label');
  if (!entry) return;
  const { root, result } = entry;
  const { verdict } = result;
  if (!verdict) throw invalidInput('This assertion has no verdict to label. Re-judge it first.');
  if (result.agent?.custom) {
    throw invalidInput(
      "A custom check cannot be a dataset's case: its schema and assert exist only in its test.",
    );
  }
  if (entry.stale) {
    throw invalidInput(
      'This assertion was edited since it ran, so the label would go to the old rubric. Re-judge it first.',
    );
  }
  const expected = await choose(labelOf(verdict), entry);
  const uri = expected && (await targetDataset(services.context.workspaceState, root, 'Label'));
  if (!uri) return;
  const source = isFromCache(result) ? undefined : placeOf(result);
  const judged = {
    name: titleOf(result),
    expected,
    input: verdict.input,
    judgeSaid: labelOf(verdict),
    judgeReasoning: verdict.reasoning,
    source,
  };
  const changed = await services.datasets.label(uri.fsPath, { judged, root });
  services.actions.notify(
    'Information',
    `Labelled ${expected} in ${vscode.workspace.asRelativePath(uri)}.`,
    { title: 'Open Dataset', command: 'vscode.open', arguments: [uri] },
    { title: 'Calibrate', command: 'judgeLens.calibrate', arguments: [uri] },
    ...(changed ? [{ title: 'Undo', command: 'judgeLens.undoLabel', arguments: [uri, changed] }] : []),
  );
}

async function ask(judgeSaid: Label, { result }: Entry): Promise<Label | undefined> {
  const items = [
    { label: '$(thumbsdown) The judge got this wrong', expected: opposite(judgeSaid) },
    { label: '$(thumbsup) The judge got this right', expected: judgeSaid },
  ].map((item) => ({ ...item, description: `label the response ${item.expected}` }));
  const options = {
    title: `Label: the judge said ${judgeSaid}`,
    placeHolder: inertText(responseOf(result)),
    matchOnDescription: true,
  };
  return (await pickOne(items, options))?.expected;
}
