import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Criterion } from '../../records/verdict.js';
import { excerpt } from '../../records/wording.js';
import { countStates, type Entry, type State, stateOf } from '../verdicts/entry.js';
import type { Target } from '../verdicts/targets.js';
import { entryLine, responseOf, titleOf } from '../verdicts/wording.js';
import { isFromCache } from '../workspace/cached-results.js';
import { projectName } from '../workspace/pick-project.js';
import { countsText, stateIcons } from './states.js';

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
/** The editor takes a node's children all at once, so long lists are cut into pages. */
const pageSize = 250;
const mostOpenRows = 100;

/** A row of the tree. It is also the argument of the commands in its menu. */
export interface TreeNode extends Target {
  item: vscode.TreeItem;
  dataset?: vscode.Uri;
  children?: () => TreeNode[] | Promise<TreeNode[]>;
}

function iconOf(state: State): vscode.ThemeIcon {
  return new vscode.ThemeIcon(stateIcons[state].icon, new vscode.ThemeColor(stateIcons[state].color));
}

function groupsOf(entries: readonly Entry[], keyOf: (entry: Entry) => string): [string, Entry[]][] {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const group = groups.get(keyOf(entry)) ?? [];
    group.push(entry);
    groups.set(keyOf(entry), group);
  }
  return [...groups];
}

function groupNode(
  id: string,
  label: string,
  entries: Entry[],
  isOpen: boolean,
  children: () => TreeNode[],
): TreeNode {
  const counts = countStates(entries);
  const worst = (Object.keys(stateIcons) as State[]).find((state) => counts[state] > 0) ?? 'pass';
  const description = countsText(counts);
  return {
    item: {
      id,
      label,
      description,
      iconPath: iconOf(worst),
      collapsibleState: isOpen ? Expanded : Collapsed,
      accessibilityInformation: { label: `${label}, ${description}` },
    },
    children,
  };
}

/** Files, under their projects when there are several. */
export function resultNodes(entries: readonly Entry[]): TreeNode[] {
  const isOpen = entries.length <= mostOpenRows;
  const files = (held: readonly Entry[]): TreeNode[] =>
    groupsOf(held, ({ result }) => result.file).map(([file, inFile]) => {
      const [{ root, result }] = inFile as [Entry];
      const id = `file ${root} ${file}`;
      const node = groupNode(
        id,
        isFromCache(result) ? 'From the cache' : basename(file),
        inFile,
        isOpen,
        () => pages(id, inFile, isOpen),
      );
      return { ...node, item: { ...node.item, tooltip: file } };
    });
  const projects = groupsOf(entries, ({ root }) => root);
  if (projects.length === 1) return files(entries);
  return projects.map(([root, held]) =>
    groupNode(`project ${root}`, projectName(root), held, true, () => files(held)),
  );
}

function pages(id: string, entries: Entry[], isOpen: boolean): TreeNode[] {
  if (entries.length <= pageSize) return rowsOf(id, entries, isOpen);
  return Array.from({ length: Math.ceil(entries.length / pageSize) }, (_, index) => {
    const page = entries.slice(index * pageSize, (index + 1) * pageSize);
    const label = `${index * pageSize + 1} to ${index * pageSize + page.length}`;
    return groupNode(`${id} ${index}`, label, page, false, () => rowsOf(`${id} ${index}`, page, false));
  });
}

/** An eval's checks stand under its test, each by its own name. */
function rowsOf(id: string, entries: Entry[], isOpen: boolean): TreeNode[] {
  const testOf = ({ result }: Entry): string =>
    result.agent && result.title.length > 0 ? JSON.stringify([result.title, result.variant]) : result.id;
  return groupsOf(entries, testOf).map(([test, held]) => {
    const [first] = held as [Entry];
    return test === first.result.id
      ? assertionNode(first)
      : groupNode(`${id} ${test}`, titleOf(first.result), held, isOpen, () => held.map(assertionNode));
  });
}

function assertionNode(entry: Entry): TreeNode {
  const { root, id, result, place } = entry;
  const target = { results: [{ root, id }] };
  const line = entryLine(entry).slice('✓ '.length);
  const state = stateOf(entry);
  const label = result.agent ? excerpt(result.agent.name) || result.matcher : titleOf(result);
  const criteria = result.verdict?.criteria ?? [];
  return {
    ...target,
    item: {
      id: `result ${root} ${id}`,
      label,
      description: line,
      tooltip: [titleOf(result), result.error?.message ?? line, result.agent?.name, responseOf(result)]
        .filter(Boolean)
        .join('\n'),
      iconPath: iconOf(state),
      contextValue: result.verdict ? 'verdict' : 'errored',
      collapsibleState: criteria.length > 0 ? Collapsed : None,
      accessibilityInformation: { label: `${label}, ${stateIcons[state].word}, ${line}` },
      command: {
        title: 'Open',
        command: place ? 'judgeLens.goTo' : 'judgeLens.showVerdict',
        // An editor that loses focus just after it opens cancels its request for lenses, and shows none.
        arguments: [target, { preserveFocus: true }],
      },
    },
    children: () => criteria.map((criterion) => requirementNode(criterion, entry, target)),
  };
}

function requirementNode(
  { criterion, met, why, noClaim }: Criterion,
  { stale }: Entry,
  target: Target,
): TreeNode {
  const [icon, word] = noClaim ? ['dash', 'no claim'] : met ? ['check', 'met'] : ['close', 'unmet'];
  const { color } = stateIcons[stale || noClaim ? 'stale' : met ? 'pass' : 'fail'];
  return {
    item: {
      label: excerpt(criterion),
      description: excerpt(why),
      tooltip: `${criterion}\n${why}`,
      iconPath: new vscode.ThemeIcon(icon, new vscode.ThemeColor(color)),
      accessibilityInformation: { label: `${excerpt(criterion)}, ${word}` },
      command: { title: 'Show in Report', command: 'judgeLens.showVerdict', arguments: [target] },
    },
  };
}

/** A file that could not be read, such as one from a newer release, or a folder that cannot be written. */
export function problemNode(message: string): TreeNode {
  return {
    item: {
      label: 'Results may be missing',
      description: message,
      tooltip: message,
      iconPath: iconOf('error'),
    },
  };
}
