import { utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Plan, planAgain } from '../../src/extension/rejudge/plan.js';
import { SourceTracker } from '../../src/extension/source/source-tracker.js';
import { Source } from '../../src/extension/source/source.js';
import { entryOf } from '../../src/extension/verdicts/entry.js';
import { pathKey } from '../../src/extension/workspace/path-key.js';
import type { RecordedInput } from '../../src/records/input.js';
import type { AssertionResult } from '../../src/records/result.js';
import { storeSnapshot } from '../../src/store/source-snapshots.js';
import { createProject } from '../support/temp-project.js';

export const passed = (input: RecordedInput = {}): AssertionResult => ({
  id: 'a'.repeat(32),
  file: 'a.test.ts',
  title: ['a'],
  runner: 'vitest',
  run: 'first',
  ordinal: 0,
  sites: [],
  matcher: 'toPassRubric',
  negated: false,
  soft: false,
  at: 1,
  outcome: 'pass',
  verdict: {
    pass: true,
    score: 100,
    reasoning: '',
    criteria: [],
    votes: [],
    cost: { calls: 1, ms: 1 },
    judge: 'j',
    certainty: 1,
    input,
  },
});

/** A result of `text`, with a stack frame at each of `frames`. `editedTo` then puts other text on screen. */
export function ran(text: string, input: RecordedInput = {}, frames = ['toPassRubric']) {
  const { root, remove, write } = createProject();
  onTestFinished(remove);
  const snapshot = storeSnapshot(root, text);
  const source = new Source(join(root, 'a.test.ts'), text);
  const sites = frames.map((frame) => ({
    file: 'a.test.ts',
    snapshot,
    ...source.placeOf(text.lastIndexOf(frame)),
  }));
  const result = { ...passed(input), sites, at: Date.now() };
  let onScreen = text;
  const unsaved = new Map<string, string>();
  const tracker = new SourceTracker((key) =>
    key === pathKey(source.path) ? onScreen : unsaved.get(basename(key)),
  );
  return {
    root,
    result,
    unsaved,
    /** Writes another file, so many seconds after the run. */
    save(file: string, content: string, seconds: number) {
      write(file, content);
      utimesSync(join(root, file), new Date(), new Date(result.at + seconds * 1000));
    },
    /** Does what Re-judge does with a plan. */
    record({ draft, input, sources = [] }: Plan) {
      for (const { text } of sources) storeSnapshot(root, text);
      Object.assign(result, draft, { verdict: passed(input as RecordedInput).verdict });
    },
    editedTo(edited: string) {
      onScreen = edited;
      return { entry: () => entryOf(tracker, root, result), plan: () => planAgain(tracker, root, result) };
    },
  };
}
