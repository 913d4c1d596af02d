import type { Answer, Check } from '../../records/cache-entry.js';
import { JudgeError } from '../../records/errors.js';
import type { ProviderReply } from '../../records/provider.js';
import { directPromptOf } from './direct-prompt.js';
import { call, type Grader } from './grader.js';

/** Asks one question a call, and reads the probability of yes from the first token. */
export const directGrader: Grader = {
  prompts: (task) => task.checklist.map((check) => directPromptOf(task, check)),
  // They are queued together so that they reach the server one after another, while it still holds their material.
  grade: (task, caller) =>
    Promise.all(
      task.checklist.map(async (check) =>
        readAnswer(await call(caller, directPromptOf(task, check)), check, caller.model.id),
      ),
    ),
};

function readAnswer({ firstToken }: ProviderReply, check: Check, model: string): Answer {
  const useReasoned = `Set judges['${model}'].grading to 'reasoned' in config/aiJudge.config.ts, or use another judge.`;
  if (!firstToken?.length) {
    throw new JudgeError(
      'BAD_REPLY',
      `${model} gave no token probabilities, which direct grading needs. ${useReasoned}`,
    );
  }
  const massOf = (word: string): number =>
    firstToken.reduce(
      (total, { token, probability }) => total + (token.trim().toLowerCase() === word ? probability : 0),
      0,
    );
  const [yes, no] = [massOf('yes'), massOf('no')];
  const none = check.kind === 'statement' ? massOf('none') : 0;
  const total = yes + no + none;
  if (!(total >= 0.5) || Math.min(yes, no, none) < 0 || total > 1.01) {
    throw new JudgeError(
      'BAD_REPLY',
      `${model} did not answer yes or no: together they had ${Math.round(total * 100)}% of the probability. ${useReasoned}`,
    );
  }
  return { probability: Math.min(1, (yes + none) / total), ...(none > yes && { noClaim: true }) };
}
