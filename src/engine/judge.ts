import type { JudgeInput } from '../records/input.js';
import type { Verdict } from '../records/verdict.js';
import { checklistVoter } from './checklist-vote.js';
import { buildChecklist } from './checklist/checklist.js';
import { emptyVerdict, isEmpty } from './empty-reply.js';
import { explained } from './explanations.js';
import { checkInput } from './input/check-input.js';
import { assertAnswered } from './input/unanswered.js';
import { type RunOptions, startJudgement } from './judgement.js';
import { seatPanel } from './panel.js';
import { holdVote } from './voting.js';

/** Judges a response, with everything that `judgeResponse`, the matchers, calibration and the editor can set. */
export async function judge(given: JudgeInput, options: RunOptions = {}): Promise<Verdict> {
  const judgement = startJudgement(options);
  const input = checkInput(given, options.imageFolder ?? judgement.project.root);
  // A person's label is about the turn that they were shown as the response.
  if (judgement.origin !== 'calibration') assertAnswered(input);
  if (isEmpty(input)) return emptyVerdict(input);

  const panel = await seatPanel(input, judgement);
  const splitters = panel.filter(({ grading }) => grading === 'reasoned').map(({ model }) => model);
  const checklist = await buildChecklist(input, splitters, judgement);
  const verdict = await holdVote(input, panel, judgement, checklistVoter(input, checklist, judgement));
  return judgement.explains ? explained(verdict, checklist, panel, judgement) : verdict;
}
