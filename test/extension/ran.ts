import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { planAgain } from '../../src/extension/rejudge/plan.js';
import { SourceTracker } from '../../src/extension/source/source-tracker.js';
import { Source } from '../../src/extension/source/source.js';
import { entryOf } from '../../src/extension/verdicts/entry.js';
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
  const { root, remove } = createProject();
  onTestFinished(remove);
  const snapshot = storeSnapshot(root, text);
  const source = new Source(join(root, 'a.test.ts'), text);
  const sites = frames.map((frame) => ({
    file: 'a.test.ts',
    snapshot,
    ...source.placeOf(text.lastIndexOf(frame)),
  }));
  const result = { ...passed(input), sites };
  let onScreen = text;
  const tracker = new SourceTracker(() => onScreen);
  return {
    root,
    editedTo(edited: string) {
      onScreen = edited;
      return { entry: () => entryOf(tracker, root, result), plan: () => planAgain(tracker, root, result) };
    },
  };
}
