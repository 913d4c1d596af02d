import { resolve } from 'node:path';
import { type AssertionResult, type CallSite, inputOf } from '../../records/result.js';
import { readSnapshot } from '../../store/source-snapshots.js';
import { pathKey } from '../workspace/path-key.js';
import { stampOf } from '../workspace/record-folder.js';
import { fingerprintOf, type SourceCall } from './calls.js';
import { type FollowedRow, followRows, type RowFinder } from './follow-row.js';
import { type ImportedEdit, importedEditOf } from './imported-edit.js';
import { ImportedFiles, type Imports } from './imported-files.js';
import { pairCalls, type Pairing } from './pair-calls.js';
import { savedText, Source } from './source.js';

/** One stack frame of a result, followed into the file as it is now. */
export interface FollowedSite {
  site: CallSite;
  source: Source;
  /** The call as it ran. Absent if the copy of the file is lost. */
  before?: SourceCall;
  /** Absent if the call has been removed, or may have become any of `candidates`. */
  now?: SourceCall;
  candidates?: SourceCall[];
  /** Present if the call or its table was edited, and it is sure which row the result came from. */
  row?: FollowedRow;
  edited: boolean;
  /** Present if the file imports others, with what has changed in them under `before`. */
  imports?: Imports;
  importedEdit?: ImportedEdit;
}

interface Tracked {
  stamp?: string;
  source: Source;
  /** By earlier version, then by kind of call. */
  pairs: WeakMap<Source, Map<string, Promise<Pairing>>>;
  rowFinders: WeakMap<SourceCall, RowFinder>;
}

/** Follows results from the source that ran to the source on screen or on disk. */
export class SourceTracker {
  private readonly files = new Map<string, Tracked>();
  private readonly snapshots = new Map<string, Source | undefined>();
  private readonly imported: ImportedFiles;

  /** `openText` gives the text of a file that is open in the editor, by its `pathKey`. */
  constructor(private readonly openText: (key: string) => string | undefined) {
    this.imported = new ImportedFiles(openText);
  }

  /** Whether some assertion takes a value from the file with this `pathKey`. */
  isImported(key: string): boolean {
    return this.imported.has(key);
  }

  current(path: string): Source {
    return this.track(path).source;
  }

  /** The assertion's own call, then the call of each wrapper around it. */
  async follow(root: string, result: AssertionResult): Promise<FollowedSite[]> {
    const followed: FollowedSite[] = [];
    for (const site of result.sites) {
      const tracked = this.track(resolve(root, site.file));
      const { source } = tracked;
      const ran =
        site.snapshot === undefined || site.snapshot === source.id
          ? source
          : this.snapshot(root, site.snapshot, source.path);
      const before = await ran?.callAt(site);
      if (!ran || !before) {
        // With its copy lost, nothing shows that a wrapper's call is as it ran.
        if (followed.length === 0 || !ran)
          followed.push({ site, source, now: await source.callAt(site), edited: ran !== source });
        continue;
      }
      // `test.step(…)` and `runAgentEval(…)` are on the stack too, but they only hold the assertion.
      const holdsInner = followed.some(
        (inner) =>
          inner.site.file === site.file &&
          inner.before &&
          before.from <= inner.before.from &&
          inner.before.to <= before.to,
      );
      if (holdsInner) continue;
      const pairing = ran === source ? undefined : await this.pairsOf(ran, tracked, before);
      const now = pairing ? pairing.sure.get(before) : before;
      const candidates = pairing?.unsure.get(before);
      const differs = now !== before && (!now || fingerprintOf(now) !== fingerprintOf(before));
      const row = differs && now ? rowOf(result, tracked, before, now) : undefined;
      const imports = ran.mayImport || source.mayImport ? await this.imported.of(source.path) : undefined;
      const importedEdit = imports && importedEditOf(before, imports, result);
      const edited = (row?.edited ?? differs) || importedEdit !== undefined;
      followed.push({ site, source, before, now, candidates, row, imports, importedEdit, edited });
    }
    return followed;
  }

  /** Lets go of every file and snapshot but these. */
  keepOnly(pathKeys: { has(key: string): boolean }, snapshots: ReadonlySet<string | undefined>): void {
    for (const key of this.files.keys()) {
      if (!pathKeys.has(key) && this.openText(key) === undefined) this.files.delete(key);
    }
    for (const id of this.snapshots.keys()) if (!snapshots.has(id)) this.snapshots.delete(id);
  }

  private track(path: string): Tracked {
    const key = pathKey(path);
    const known = this.files.get(key);
    const open = this.openText(key);
    const stamp = open === undefined ? stampOf(path) : undefined;
    if (stamp !== undefined && known?.stamp === stamp) return known;
    const text = open ?? savedText(path);
    const tracked: Tracked =
      known?.source.text === text
        ? known
        : { source: new Source(path, text), pairs: new WeakMap(), rowFinders: new WeakMap() };
    this.files.set(key, Object.assign(tracked, { stamp }));
    return tracked;
  }

  private snapshot(root: string, id: string, path: string): Source | undefined {
    if (!this.snapshots.get(id)) {
      const text = readSnapshot(root, id);
      this.snapshots.set(id, text === undefined ? undefined : new Source(path, text));
    }
    return this.snapshots.get(id);
  }

  private pairsOf(ran: Source, { source, pairs }: Tracked, call: SourceCall): Promise<Pairing> {
    const kindOf = ({ isAssertion, name }: SourceCall): string => (isAssertion ? '' : name);
    const ofKind = async (version: Source): Promise<SourceCall[]> =>
      (await version.calls()).filter((other) => kindOf(other) === kindOf(call));
    const byKind = pairs.get(ran) ?? new Map<string, Promise<Pairing>>();
    const paired =
      byKind.get(kindOf(call)) ?? (async () => pairCalls(await ofKind(ran), await ofKind(source)))();
    pairs.set(ran, byKind.set(kindOf(call), paired));
    return paired;
  }
}

function rowOf(
  result: AssertionResult,
  { rowFinders }: Tracked,
  before: SourceCall,
  now: SourceCall,
): FollowedRow | undefined {
  const find = rowFinders.get(before) ?? followRows(before, now);
  rowFinders.set(before, find);
  return find(inputOf(result) ?? {});
}
