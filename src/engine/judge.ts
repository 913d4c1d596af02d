import { exchangeOf } from '../records/exchange.js';
import type { JudgeInput, RecordedInput } from '../records/input.js';
import type { Verdict } from '../records/verdict.js';
import { checklistVoter } from './checklist-vote.js';
import { buildChecklist } from './checklist/checklist.js';
import { checkInput } from './input/check-input.js';
import { assertAnswered } from './input/unanswered.js';
import { type RunOptions, startJudgement } from './judgement.js';
import { seatPanel } from './panel.js';
import { holdVote } from './voting.js';

/** Judges a response. It resolves to a pass or a fail, and rejects with a `JudgeError` if the judge could not answer. */
export function judgeResponse(input: JudgeInput, options?: Pick<RunOptions, 'signal'>): Promise<Verdict> {
  return judge(input, { signal: options?.signal });
}

/** `judgeResponse`, with everything that the matchers, calibration and the editor can set. */
export async function judge(given: JudgeInput, options: RunOptions = {}): Promise<Verdict> {
  const judgement = startJudgement(options);
  const input = checkInput(given, options.imageFolder ?? judgement.project.root);
  // A person's label is about the turn that they were shown as the response.
  if (judgement.origin !== 'calibration') assertAnswered(input);
  if (isEmpty(input)) return emptyVerdict(input);

  const panel = await seatPanel(input, judgement);
  const splitters = panel.filter(({ grading }) => grading === 'reasoned').map(({ model }) => model);
  const checklist = await buildChecklist(input, splitters, judgement);
  return holdVote(input, panel, judgement, checklistVoter(input, checklist, judgement));
}

/** A turn that only called tools did something, and a screenshot needs no words. */
function isEmpty(input: RecordedInput): boolean {
  const { response } = exchangeOf(input);
  if (!response || /[^\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/u.test(response.content)) return false;
  const needsWords = input.context !== undefined || input.referenceAnswer !== undefined;
  return needsWords || (!response.toolCalls?.length && input.image === undefined);
}

function emptyVerdict(input: RecordedInput): Verdict {
  const why = 'The response is empty.';
  const requirements = Array.isArray(input.rubric) ? input.rubric : [input.rubric ?? 'Gives a response.'];
  return {
    pass: false,
    score: 0,
    reasoning: why,
    criteria: requirements.map((criterion) => ({ criterion, kind: 'requirement', met: false, why })),
    votes: [],
    cost: { calls: 0, ms: 0 },
    judge: 'no judge',
    certainty: 1,
    input,
  };
}
