import { dirname, resolve } from 'node:path';
import { locateImages } from '../../matchers/image-paths.js';
import { projectPath } from '../../project/project.js';
import type { JudgeInput } from '../../records/input.js';
import { type AssertionResult, type CallSite, inputOf } from '../../records/result.js';
import type { ResultDraft } from '../../store/results.js';
import type { SourceCall } from '../source/calls.js';
import type { SourceTracker } from '../source/source-tracker.js';
import type { Source } from '../source/source.js';
import { editorRun, isFromEditor } from '../workspace/editor-results.js';
import { editedInputOf, literalInputOf, NeedsTestRun } from './edited-input.js';

/** What to judge for one assertion, and the result to record the verdict in. */
export interface Plan {
  root: string;
  input: JudgeInput;
  draft: Omit<ResultDraft, 'outcome'>;
  /** The version of the file that the draft's first site now names. */
  source?: Source;
  before?: AssertionResult;
}

/** Plans to judge a result's material again, by its assertion as that is written now. */
export async function planAgain(
  tracker: SourceTracker,
  root: string,
  before: AssertionResult,
): Promise<Plan> {
  if (before.agent?.custom) {
    throw new NeedsTestRun("A custom check's schema and assert exist only in its test.");
  }
  const [own, ...wrappers] = await tracker.follow(root, before);
  if (wrappers.some(({ edited }) => edited)) {
    throw new NeedsTestRun(
      'The call of your own function around this assertion was edited, and only the test can run it.',
    );
  }
  const recorded = inputOf(before);
  const draft = { ...before, rejudgedAt: Date.now() };
  if (recorded && !own?.edited) return { root, input: recorded, draft, before };
  if (own && !own.now) throw new NeedsTestRun('This assertion is no longer in its file.');

  const input =
    own?.now &&
    (literalInputOf(own.now) ?? (recorded && own.before && editedInputOf(recorded, own.before, own.now)));
  if (!own?.now || !input) {
    throw new NeedsTestRun(
      recorded
        ? 'The file was edited, and the copy of it that ran is gone.'
        : 'The last run ended before it recorded anything to judge.',
    );
  }
  const { now, source } = own;
  const sites = [siteOf(root, source, now), ...before.sites.slice(1)];
  return {
    root,
    input: locateImages(input, [dirname(resolve(root, before.file)), root]),
    draft: { ...draft, sites, matcher: now.name, negated: now.negated },
    source,
    before,
  };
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
    source,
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
