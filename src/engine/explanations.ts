import type { Check } from '../records/cache-entry.js';
import { JudgeError } from '../records/errors.js';
import { sumCosts, type Verdict, type Vote } from '../records/verdict.js';
import { cacheKey } from '../store/cache.js';
import { sentencesOf } from './checklist/sentences.js';
import { explanationPromptOf } from './grading/direct-prompt.js';
import { call, type Task } from './grading/grader.js';
import { cancelled } from './in-flight.js';
import type { Judgement } from './judgement.js';
import { fingerprintOf, materialOf } from './material.js';
import type { Juror } from './panel.js';
import { replayOrAsk } from './replay.js';
import { tally } from './tally.js';

/**
 * A direct judge gives only a probability, so after a fail it is asked for a sentence on each unmet check that the
 * verdict shows. The sentence is text beside the answer, and where none can be had the verdict stands without it.
 */
export async function explained(
  verdict: Verdict,
  checklist: readonly Check[],
  panel: readonly Juror[],
  judgement: Judgement,
): Promise<Verdict> {
  const { input, votes } = verdict;
  const shown = votes.find(({ criteria }) => criteria === verdict.criteria) as Vote;
  if (verdict.pass || shown.grading !== 'direct') return verdict;

  const juror = panel.find(({ model }) => model.id === shown.model) as Juror;
  const { referenceAnswer } = input;
  const task = { material: materialOf(input), checklist, referenceAnswer, sample: 0, style: shown.style };
  const fingerprint = { ...task, material: fingerprintOf(task.material) };
  const criteria = await Promise.all(
    verdict.criteria.map(async (criterion, index) => {
      if (criterion.met) return criterion;
      const explanation = await sentenceOn(checklist[index] as Check, task, fingerprint, juror, judgement);
      return explanation ? { ...criterion, explanation, why: `${explanation} ${criterion.why}` } : criterion;
    }),
  );
  if (judgement.signal?.aborted) throw cancelled();
  const withSentences = votes.map((vote) => (vote === shown ? { ...vote, criteria } : vote));
  return tally(input, withSentences, sumCosts(judgement.costs));
}

async function sentenceOn(
  check: Check,
  task: Task,
  fingerprint: Task,
  { model, modelId, variant, build }: Juror,
  judgement: Judgement,
): Promise<string | undefined> {
  try {
    const { entry } = await replayOrAsk(judgement, {
      key: cacheKey('explanation', modelId, variant, explanationPromptOf(fingerprint, check)),
      describe: `a reason of ${model.id}`,
      build,
      async ask(signal) {
        const caller = { model, signal, costs: judgement.costs };
        const { text, stop } = await call(caller, explanationPromptOf(task, check));
        return { kind: 'explanation', build, at: Date.now(), text: firstSentence(text, stop === 'length') };
      },
    });
    return entry.text;
  } catch (error) {
    if (error instanceof JudgeError) return undefined;
    throw error;
  }
}

/** The smallest models only say their yes or no again, which explains nothing. */
function firstSentence(text: string, isCutOff: boolean): string {
  const sentences = sentencesOf(text).filter((sentence) => !/^(yes|no)\W*$/i.test(sentence));
  const [first = ''] = sentences;
  return isCutOff && sentences.length === 1 ? `${first}…` : first;
}
