import type { Answer, Check, EntryOf } from '../records/cache-entry.js';
import type { RecordedInput } from '../records/input.js';
import type { Vote } from '../records/verdict.js';
import { criteriaOf } from './criteria.js';
import { type Evidence, evidenceIn } from './evidence.js';
import type { Task } from './grading/grader.js';
import { graders } from './grading/graders.js';
import type { Judgement } from './judgement.js';
import { fingerprintOf, type Material, materialOf } from './material.js';
import type { Juror } from './panel.js';
import { replayOrAsk } from './replay.js';
import { ballotOf, voteKey } from './voting.js';

/** The material as each vote sees it: once, or under `strict` in both image orders. */
export function viewsOf(input: RecordedInput): Material[] {
  return input.strict && input.referenceImage
    ? [materialOf(input), materialOf(input, true)]
    : [materialOf(input)];
}

/** Makes the function that casts, or replays, one vote on a checklist. */
export function checklistVoter(
  input: RecordedInput,
  checklist: Check[],
  judgement: Judgement,
): (juror: Juror, sample: number) => Promise<Omit<Vote, 'model' | 'sample'>> {
  const views = viewsOf(input);
  const fingerprints = views.map(fingerprintOf);
  const evidence = evidenceIn(input);
  return async (juror, sample) => {
    const { model, grading, style } = juror;
    const grader = graders[grading];
    const taskOf = (material: Material): Task => ({
      material,
      checklist,
      referenceAnswer: input.referenceAnswer,
      sample,
      style,
    });
    // The prompts themselves are in the key, so no change of wording can replay an answer to the old one.
    const prompts = fingerprints.map((material) => grader.prompts(taskOf(material)));
    const { entry, cached } = await replayOrAsk(judgement, {
      key: voteKey(
        'vote',
        juror,
        sample,
        fingerprints.map(({ parts, sources }) => ({ parts, sources })),
        prompts,
      ),
      describe: `a vote of ${model.id} on this material`,
      build: juror.build,
      isCurrent: ({ answers }) =>
        answers.length === checklist.length &&
        checklist.every((check, index) => grader.accepts(check, answers[index] as Answer, evidence)),
      ask: async (signal) => {
        const caller = { model, signal, costs: judgement.costs };
        const answersByView = await Promise.all(
          views.map((material) => grader.grade(taskOf(material), caller, evidence)),
        );
        const answers = answersByView.reduce((first, second) =>
          first.map((answer, index) => stricterOf(answer, second[index] as Answer)),
        );
        return {
          kind: 'vote',
          ...ballotOf(input, juror, sample, judgement),
          grading,
          style,
          checklist,
          answers,
        };
      },
    });
    return voteOf({ ...entry, input, checklist }, juror.cut, cached, evidence);
  };
}

/** A cached vote with its cut applied and its evidence looked up. */
export function voteOf(
  { input, checklist, answers, grading, style }: EntryOf<'vote'>,
  cut: number,
  cached: boolean,
  evidence?: Evidence,
): Omit<Vote, 'model' | 'sample'> {
  return {
    cached,
    grading,
    ...(style && { style }),
    ...(grading === 'direct' && { cut }),
    criteria: criteriaOf(input, checklist, answers, cut, evidence),
  };
}

function stricterOf(first: Answer, second: Answer): Answer {
  if ('met' in first && 'met' in second) {
    if (first.met === second.met) return first;
    const unmet = first.met ? second : first;
    return { ...unmet, why: `The answer flipped when the images were swapped. ${unmet.why}` };
  }
  return 'probability' in first && 'probability' in second && second.probability < first.probability
    ? second
    : first;
}
