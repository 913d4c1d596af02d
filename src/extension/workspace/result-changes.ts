import { messageOf } from '../../records/errors.js';
import type { AssertionResult } from '../../records/result.js';
import { ProjectResults } from './project-results.js';

/** One project's results, as the extension host sees them. A result's object stays the same until it changes. */
export interface ShownProject {
  root: string;
  /** By file and line. */
  results: readonly AssertionResult[];
  /** Why some results may be missing or out of date. */
  problems: readonly string[];
}

/** What has become of a project's results since the worker last told of them. */
export interface ResultChanges extends Omit<ShownProject, 'results'> {
  /** Of every result, in order. */
  ids: string[];
  /** The results that the host does not have yet. */
  changed: AssertionResult[];
}

/** The worker's side: it holds every project's results, and tells the host only what is new to it. */
export class ResultsOwner {
  private projects = new Map<string, Held>();
  private isTrusted = false;

  /** Reads these projects, and forgets any other. One that has not changed is left out. */
  async changesIn(roots: readonly string[], isTrusted: boolean): Promise<ResultChanges[]> {
    // Trust lets the config file run, which can change what the cache's votes come to.
    if (isTrusted !== this.isTrusted) this.projects.clear();
    this.isTrusted = isTrusted;
    this.projects = new Map(roots.map((root) => [root, this.projects.get(root) ?? this.open(root)]));
    const changes: ResultChanges[] = [];
    for (const [root, held] of this.projects) {
      const { live, told } = held;
      try {
        if (!(await live.refresh()) && told) continue;
        held.told = new Set(live.results);
        const changed = live.results.filter((result) => !told?.has(result));
        changes.push({ root, ids: live.results.map(({ id }) => id), changed, problems: live.problems });
      } catch (error) {
        // A read that broke off would pass for finished at the next one.
        const failure = unreadable(error);
        this.projects.set(root, { ...this.open(root), failure });
        if (told || failure !== held.failure)
          changes.push({ root, ids: [], changed: [], problems: [failure] });
      }
    }
    return changes;
  }

  private open(root: string): Held {
    return { live: new ProjectResults(root, () => this.isTrusted) };
  }
}

interface Held {
  live: ProjectResults;
  /** What the host has. */
  told?: ReadonlySet<AssertionResult>;
  failure?: string;
}

/** The host's side. */
export function withChanges(
  before: Pick<ShownProject, 'results'>,
  { root, ids, changed, problems }: ResultChanges,
): ShownProject {
  const byId = new Map([...before.results, ...changed].map((result) => [result.id, result]));
  return { root, results: ids.flatMap((id) => byId.get(id) ?? []), problems };
}

export function unreadable(error: unknown): string {
  return `The results cannot be read. ${messageOf(error)}`;
}
