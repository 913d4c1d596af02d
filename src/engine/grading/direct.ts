import type { Answer, Check } from '../../records/cache-entry.js';
import { JudgeError } from '../../records/errors.js';
import type { ProviderReply } from '../../records/provider.js';
import { isCourtesy } from './courtesy.js';
import { type DirectQuestion, directQuestionOf } from './direct-prompt.js';
import { call, type Grader, type Task } from './grader.js';

const courtesy: Answer = {
  met: true,
  why: 'A stock courtesy, which claims nothing.',
  quote: '',
  noClaim: true,
};

/**
 * The checks that are put to the model. A small one cannot tell a courtesy from a claim, so code sets the stock ones
 * aside. But where they are the whole answer to a question, "You're welcome!" can mean yes.
 */
function askedChecks({ checklist, material }: Task): readonly Check[] {
  const asked = checklist.filter((check) => !isCourtesy(check));
  return material.question && asked.every(({ kind }) => kind !== 'statement') ? checklist : asked;
}

/** Asks one question a call, and reads the probability of yes from the first token. */
export const directGrader: Grader = {
  prompts: (task) => askedChecks(task).map((check) => directQuestionOf(task, check).prompt),
  grade(task, caller) {
    const asked = new Set(askedChecks(task));
    // They are queued together so that they reach the server one after another, while it still holds their material.
    return Promise.all(
      task.checklist.map(async (check) => {
        if (!asked.has(check)) return courtesy;
        const { prompt, metBy } = directQuestionOf(task, check);
        return readAnswer(await call(caller, prompt), metBy, caller.model.id);
      }),
    );
  },
  accepts: (check, answer) => 'probability' in answer || isCourtesy(check),
};

function readAnswer({ firstToken }: ProviderReply, metBy: DirectQuestion['metBy'], model: string): Answer {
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
  const total = yes + no;
  if (!(total >= 0.5) || total > 1.01) {
    throw new JudgeError(
      'BAD_REPLY',
      `${model} did not answer yes or no: together they had ${Math.round(total * 100)}% of the probability. ${useReasoned}`,
    );
  }
  return { probability: (metBy === 'yes' ? yes : no) / total };
}
