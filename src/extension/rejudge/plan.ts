import { dirname, resolve } from 'node:path';
import { locateImages } from '../../matchers/image-paths.js';
import { projectPath } from '../../project/project.js';
import type { JudgeInput, RecordedInput } from '../../records/input.js';
import {
  type AssertionResult,
  type CallSite,
  editorRun,
  inputOf,
  needsNoJudge,
} from '../../records/result.js';
import type { ResultDraft } from '../../store/results.js';
import type { SourceCall } from '../source/calls.js';
import type { FollowedSite, SourceTracker } from '../source/source-tracker.js';
import type { Source } from '../source/source.js';
import { isFromEditor } from '../workspace/editor-results.js';
import { editedInputOf, literalInputOf, NeedsTestRun, readTerms } from './edited-input.js';

const nothingRecorded = 'The last run ended before it recorded anything to judge.';
export const unsurePairing =
  'Assertions were added or removed beside an edited one, so it is not sure which response belongs to which.';

/** What to judge for one assertion, and the result to record the verdict in. */
export interface Plan {
  root: string;
  input: JudgeInput;
  draft: Omit<ResultDraft, 'outcome'>;
  /** The versions of the files that the draft's sites now name. */
  sources?: Source[];
  before?: AssertionResult;
}

/** Plans to judge a result's material again, by its assertion as that is written now. */
export async function planAgain(
  tracker: SourceTracker,
  root: string,
  before: AssertionResult,
): Promise<Plan> {
  if (before.agent?.custom) {
    throw new NeedsTestRun(
      needsNoJudge(before)
        ? 'This check needs no judge, so only its test can make it.'
        : "A custom check's schema and assert exist only in its test.",
    );
  }
  // Such as a matcher with no `await`, whose test would go on failing under a green lens.
  if (before.error?.code === 'CANCELLED') throw new NeedsTestRun(before.error.message);
  const [own, ...wrappers] = await tracker.follow(root, before);
  if (own?.candidates) throw new NeedsTestRun(unsurePairing);
  if (wrappers.some(({ edited }) => edited)) {
    throw new NeedsTestRun(
      'The call of your own function around this assertion was edited, or a step before it, and only the test can run it.',
    );
  }
  const recorded = inputOf(before);
  const draft = { ...before, rejudgedAt: Date.now() };
  if (recorded && !own?.edited) return { root, input: recorded, draft, before };
  if (!own) throw new NeedsTestRun(nothingRecorded);
  const { source, imports } = own;
  const now = own.row?.now ?? own.now;
  if (!now) throw new NeedsTestRun('This assertion is no longer in its file.');

  const input = locateImages(inputNow(recorded, { ...own, ...own.row }, now), [
    dirname(resolve(root, before.file)),
    root,
  ]);
  // Every site names its file as it is now, since offsets in two versions of a file cannot be compared.
  const sites = [own, ...wrappers].map((at) => (at.now ? siteOf(root, at.source, at.now) : at.site));
  const agent = before.agent && {
    ...before.agent,
    name: readTerms(now, imports?.open).name ?? before.agent.name,
  };
  const { name: matcher, negated, soft } = now;
  return {
    root,
    input,
    draft: { ...draft, sites, matcher, negated, soft, agent },
    sources: [source, ...wrappers.map((wrapper) => wrapper.source)],
    before,
  };
}

function inputNow(
  recorded: RecordedInput | undefined,
  { before, imports, importedEdit }: FollowedSite,
  now: SourceCall,
): JudgeInput {
  const literal = literalInputOf(now);
  if (literal && !(recorded && before && literalInputOf(before))) return literal;
  if (!recorded) throw new NeedsTestRun(nothingRecorded);
  if (!before) throw new NeedsTestRun('The file was edited, and the copy of it that ran is gone.');
  if (importedEdit === 'unreadable') {
    throw new NeedsTestRun(
      'A file that this assertion imports was edited, and only the test can apply that.',
    );
  }
  const open = imports?.open;
  const input = editedInputOf(
    { ...recorded, ...importedEdit },
    readTerms(before, open),
    readTerms(now, open),
  );
  if (before.steps() && now.steps() && before.steps() !== now.steps()) {
    throw new NeedsTestRun(
      'A step before this assertion was edited, so the recorded response may not be what the test gets now.',
    );
  }
  return input;
}

/** Plans to judge an assertion that no test has run. `others` are the project's results. */
export function planFirst(
  root: string,
  source: Source,
  call: SourceCall,
  others: readonly AssertionResult[],
): Plan {
  const input = literalInputOf(call);
  if (!input)
    throw new NeedsTestRun(
      'This assertion has not run yet, and it uses values that exist only while its test runs.',
    );
  const site = siteOf(root, source, call);
  const taken = others.filter((other) => other.file === site.file && isFromEditor(other));
  return {
    root,
    input: locateImages(input, [dirname(source.path), root]),
    sources: [source],
    draft: {
      file: site.file,
      title: call.titles(),
      variant: editorRun,
      runner: 'script',
      run: editorRun,
      ordinal: Math.max(-1, ...taken.map(({ ordinal }) => ordinal)) + 1,
      sites: [site],
      matcher: call.name,
      negated: call.negated,
      soft: call.soft,
      at: Date.now(),
    },
  };
}

function siteOf(root: string, source: Source, call: SourceCall): CallSite {
  return { file: projectPath(root, source.path), ...source.placeOf(call.nameFrom), snapshot: source.id };
}
