import { type FileRun, isFiltered, nameKey, type TestEnding } from '../records/file-run.js';
import { type AssertionResult, asPrevious, editorRun, lineInTest, type NotRun } from '../records/result.js';
import { readVariant } from '../records/variant.js';

type Standing = NotRun | 'current' | 'gone';

interface Execution {
  run: string;
  ordinals: Set<number>;
}

/**
 * The results of the tests that exist today, in the order of files and lines: the one rule for all who read
 * results. One whose test was due to run since, and did not get to it, comes as a copy with `notRun`.
 */
export function todaysResults(
  stored: readonly AssertionResult[],
  runs: readonly FileRun[],
  isGone: (result: AssertionResult) => boolean,
): AssertionResult[] {
  const runsByFile = groupBy(
    runs.toSorted((a, b) => b.at - a.at),
    ({ file }) => file,
  );
  const tests = groupBy(stored, (result) => `${result.run === editorRun} ${nameOf(result)} ${result.file}`);
  return [...tests.values()]
    .flatMap((ofTest) =>
      [...groupBy(ofTest, projectOf).values()].flatMap((ofProject) => {
        const [first] = ofProject;
        const history = runsByFile.get(first.file) ?? [];
        const standingOf =
          first.run === editorRun ? standingsInEditor(history) : standingsIn(first, ofTest, history);
        return ofProject.flatMap((result) => {
          const standing = standingOf(result);
          if (standing === 'gone' || isGone(result)) return [];
          return standing === 'current' ? result : markedNotRun(result, standing);
        });
      }),
    )
    .sort(byPlace);
}

/** The editor knows a test by its source, which no runner's list can be held against. So its verdict lasts until the whole file has run. */
function standingsInEditor(history: readonly FileRun[]): (result: AssertionResult) => Standing {
  const whole = history.find((run) => run.tests && run.project !== undefined && !isFiltered(run));
  return ({ at, rejudgedAt = at }) => (whole && whole.at > rejudgedAt ? 'gone' : 'current');
}

/**
 * How the results of one test in one project stand. `sample` is any of them, `ofTest` has the test's results in
 * all projects, and `history` is its file's records, newest first.
 */
function standingsIn(
  sample: AssertionResult,
  ofTest: readonly AssertionResult[],
  history: readonly FileRun[],
): (result: AssertionResult) => Standing {
  const name = nameOf(sample);
  const project = projectOf(sample);
  const own = history.filter((run) => speaksFor(run, project));
  const list = history.find(
    (run) => run.tests && run.project !== undefined && (run.projects || own.includes(run)),
  );
  const unlistedAt = list && sample.title.length > 0 && !endingsOf(list).has(name) ? list.at : -Infinity;
  const passedAt = own.find((run) => endingsOf(run).get(name) === 'passed')?.at ?? -Infinity;
  const unloadedAt = own[0] && !own[0].tests ? own[0].at : -Infinity;
  const last = own.find((run) => endingsOf(run).get(name));
  const ending = last && endingsOf(last).get(name);
  const latestExecutions = latestExecutionsOf(ofTest.filter((other) => isSameProject(sample, other)));
  const latestOf = ({ variant }: AssertionResult): Execution | undefined =>
    latestExecutions.get(readVariant(variant).repeat);
  // What only an earlier attempt reached says nothing of the retry, which may have stopped short.
  const isOfLastRun = (result: AssertionResult): boolean =>
    last !== undefined &&
    result.at >= last.at &&
    (!isSameProject(sample, result) || latestOf(result)?.run === result.run);
  const reached = ofTest.filter((other) => isOfLastRun(other) && projectOf(other) === last?.project);
  const reachedSlots = new Set(reached.map(slotOf));
  const showsFailure = reached.some(({ outcome, soft }) => outcome !== 'pass' && !soft);

  return (result) => {
    if (result.at < Math.max(unlistedAt, passedAt)) return 'gone';
    const latest = latestOf(result);
    const isLeftOver = latest?.run !== result.run;
    if (!ending || ending === 'passed' || isOfLastRun(result))
      return isLeftOver ? 'gone' : result.at < unloadedAt ? 'unloaded' : 'current';
    // Unless something shows that the test stopped short, it would be all green.
    const isReplaced =
      reachedSlots.has(slotOf(result)) || (isLeftOver && latest?.ordinals.has(result.ordinal));
    return showsFailure || isReplaced ? 'gone' : ending;
  };
}

/** Whether a record is about this project, or shows that its config has no such project any more. */
function speaksFor({ project, projects }: FileRun, wanted: string): boolean {
  if (project === undefined) return true;
  return projects ? project === wanted || !projects.includes(wanted) : mayBeOneProject(project, wanted);
}

/** Vitest names a package's project only when it runs from the monorepo's root. */
function mayBeOneProject(a: string, b: string): boolean {
  return a === b || a === '' || b === '';
}

/** Playwright can run a project with no name beside others. */
function isSameProject(a: AssertionResult, b: AssertionResult): boolean {
  return a.runner === 'vitest' ? mayBeOneProject(projectOf(a), projectOf(b)) : projectOf(a) === projectOf(b);
}

/** For each repeat of a test, its last execution and the assertions that it reached. */
function latestExecutionsOf(results: readonly AssertionResult[]): Map<number, Execution> {
  const repeats = groupBy(results, ({ variant }) => readVariant(variant).repeat);
  return new Map(
    [...repeats].map(([repeat, ofRepeat]) => {
      const { run } = ofRepeat.reduce((a, b) => (b.at > a.at ? b : a));
      const ordinals = new Set(ofRepeat.filter((result) => result.run === run).map(({ ordinal }) => ordinal));
      return [repeat, { run, ordinals }];
    }),
  );
}

const slotOf = ({ variant, ordinal }: AssertionResult): string => `${readVariant(variant).repeat} ${ordinal}`;

/** Playwright gives each repeat to other workers, as it does each project. */
function projectOf({ variant = '', runner }: AssertionResult): string {
  return runner === 'playwright' ? variant : readVariant(variant).project;
}

function nameOf({ title, variant }: AssertionResult): string {
  return nameKey({ title, namesake: readVariant(variant).namesake });
}

const endingsByRun = new WeakMap<FileRun, Map<string, TestEnding | undefined>>();

/** How each declared test ended. What is judged outside any test, as in `beforeAll`, goes by the whole file. */
function endingsOf(run: FileRun): Map<string, TestEnding | undefined> {
  let endings = endingsByRun.get(run);
  if (endings) return endings;
  endings = new Map(run.tests?.map((test) => [nameKey(test), test.ending]));
  const all = new Set(endings.values());
  if (run.tests && !isFiltered(run))
    endings.set(
      nameKey({ title: [] }),
      all.has('failed') ? 'failed' : all.has('skipped') ? 'skipped' : 'passed',
    );
  endingsByRun.set(run, endings);
  return endings;
}

const reasons: Record<NotRun, string> = {
  skipped: 'The test was skipped.',
  failed: 'The test failed before it reached this assertion.',
  unloaded: 'The test file did not load.',
};
const copies = new WeakMap<AssertionResult, AssertionResult>();

/** The editor knows that a result has changed by its object, so the same reason gives the same copy. */
function markedNotRun(result: AssertionResult, notRun: NotRun): AssertionResult {
  const known = copies.get(result);
  if (known?.notRun === notRun) return known;
  const copy: AssertionResult = {
    ...result,
    notRun,
    outcome: 'error',
    error: { code: 'CANCELLED', message: reasons[notRun] },
    verdict: undefined,
    check: undefined,
    rejudgedAt: undefined,
    previous: asPrevious(result),
  };
  copies.set(result, copy);
  return copy;
}

/** `Map.groupBy`, whose groups are never empty. */
function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  return Map.groupBy(items, keyOf) as Map<Key, [Item, ...Item[]]>;
}

function byFile(a: AssertionResult, b: AssertionResult): number {
  return a.file === b.file ? 0 : a.file < b.file ? -1 : 1;
}

/** Orders results by file, then by their line in it. */
export function byPlace(a: AssertionResult, b: AssertionResult): number {
  return byFile(a, b) || (lineInTest(a) ?? 0) - (lineInTest(b) ?? 0) || a.ordinal - b.ordinal || a.at - b.at;
}
