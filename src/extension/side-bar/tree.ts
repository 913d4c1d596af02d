import * as vscode from 'vscode';
import { messageOf } from '../../records/errors.js';
import { count } from '../../records/wording.js';
import { datasetPattern, findDatasets, textOnScreen } from '../datasets/dataset-files.js';
import { labelCounts } from '../datasets/labels.js';
import type { Services } from '../services.js';
import { countStates } from '../verdicts/entry.js';
import { inWorker } from '../worker/in-worker.js';
import { projectName } from '../workspace/pick-project.js';
import { rootOf } from '../workspace/workspace-results.js';
import { problemNode, resultNodes, type TreeNode } from './tree-nodes.js';

const mostProblems = 5;

/** The side bar's two lists: files, assertions and requirements; and datasets. */
export function registerTrees({ context, results, verdicts, actions }: Services): void {
  const problems = (): string[] => results.projects.flatMap((project) => project.problems);
  const view = createView('results', verdicts.onDidChange, () => [
    ...problems().slice(0, mostProblems).map(problemNode),
    ...resultNodes(verdicts.entries),
  ]);

  let hadProblems = false;
  const onVerdicts = (): void => {
    const { fail, error } = countStates(verdicts.entries);
    view.badge = { value: fail + error, tooltip: `${count(fail + error, 'assertion')} failed or errored` };
    const [first, ...others] = problems();
    if (first && !hadProblems) {
      actions.notify('Warning', others.length > 0 ? `${first} (And ${others.length} more.)` : first);
    }
    hadProblems = first !== undefined;
  };

  const datasetsChanged = new vscode.EventEmitter<void>();
  const watch = (): vscode.Disposable => {
    const files = vscode.workspace.createFileSystemWatcher(datasetPattern());
    for (const on of [files.onDidCreate, files.onDidChange, files.onDidDelete])
      on(() => datasetsChanged.fire());
    return files;
  };
  let watcher = watch();
  context.subscriptions.push(
    view,
    verdicts.onDidChange(onVerdicts),
    datasetsChanged,
    new vscode.Disposable(() => void watcher.dispose()),
    // A watcher misses a file whose folders were made together with it.
    vscode.workspace.onDidSaveTextDocument(
      ({ fileName }) => /\.jsonc?$/.test(fileName) && datasetsChanged.fire(),
    ),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (!change.affectsConfiguration('judgeLens')) return;
      watcher.dispose();
      watcher = watch();
      datasetsChanged.fire();
    }),
    createView('datasets', datasetsChanged.event, async () => {
      const datasets = await findDatasets();
      // Each package of a monorepo has a dataset of the same name.
      const namesProject = new Set(datasets.map(rootOf)).size > 1;
      return Promise.all(datasets.map((dataset) => datasetNode(dataset, namesProject)));
    }),
  );
  actions.command('refresh', async () => {
    datasetsChanged.fire();
    await verdicts.refresh();
  });
}

function createView(
  name: string,
  onDidChangeTreeData: vscode.Event<void>,
  top: () => TreeNode[] | Promise<TreeNode[]>,
): vscode.TreeView<TreeNode> {
  return vscode.window.createTreeView<TreeNode>(`judgeLens.${name}`, {
    treeDataProvider: {
      onDidChangeTreeData,
      getTreeItem: ({ item }) => item,
      getChildren: (node) => (node ? node.children?.() : top()),
    },
  });
}

async function datasetNode(dataset: vscode.Uri, namesProject: boolean): Promise<TreeNode> {
  let description: string;
  try {
    description = labelCounts(await inWorker('labelsIn', textOnScreen(dataset)));
  } catch (error) {
    description = messageOf(error);
  }
  return {
    dataset,
    item: {
      resourceUri: dataset,
      description: namesProject ? `${projectName(rootOf(dataset))} · ${description}` : description,
      tooltip: `${vscode.workspace.asRelativePath(dataset)}\n${description}`,
      iconPath: new vscode.ThemeIcon('database'),
      command: { title: 'Open', command: 'vscode.open', arguments: [dataset] },
    },
  };
}
