import { buildChecklist } from '../../engine/checklist/checklist.js';
import { graders } from '../../engine/grading/graders.js';
import { cancelled } from '../../engine/in-flight.js';
import { startJudgement } from '../../engine/judgement.js';
import { materialOf } from '../../engine/material.js';
import { seatPanel } from '../../engine/panel.js';
import type { Project } from '../../project/project.js';
import { type CacheMode, cacheModeOf } from '../../project/run-settings.js';
import { mapInSlices, pause } from '../../project/time-slices.js';
import { exchangeOf } from '../../records/exchange.js';
import { appJudgePrefix, listOf, type RecordedInput } from '../../records/input.js';
import { judgeMany } from '../judge-many.js';
import { materialKey, withoutJudge } from '../material-key.js';
import { placeOf, type RecordedQuestion, recordedQuestions } from '../recorded.js';
import { count } from '../../records/wording.js';
import {
  failsGrounding,
  isGroundingOnly,
  onlyForbids,
  type ProbeKind,
  repliesFor,
  withReply,
} from './replies.js';

/** How far along the list to look for a test whose answer has nothing to do with this one. */
const neighboursTried = 200;

/** One reply that should fail, put to one assertion's rubric. */
export interface Probe {
  /** Which of the plan's assertions, from 0. */
  assertion: number;
  name: string;
  /** `file:line`, where a result tells it. */
  source?: string;
  kind: ProbeKind;
  input: RecordedInput;
  /** The rubric only forbids things, so this reply may really meet it. */
  onlyForbids: boolean;
}

export interface ProbePlan {
  assertions: number;
  probes: Probe[];
  /** The model calls that running it takes, leaving out cached probes, retries and repairs. */
  calls: number;
  /** What is not probed, and why. */
  notices: string[];
}

export interface ProbeOptions {
  /** In place of the judge that each test asked for. */
  model?: string;
  /** Only the first so many assertions. */
  limit?: number;
  cache?: CacheMode;
  signal?: AbortSignal;
}

/** Works out which replies to try on the recorded assertions, and what that will cost. It asks no model. */
export async function planProbes(project: Project, options: ProbeOptions = {}): Promise<ProbePlan> {
  const { questions: recorded, lost } = await recordedQuestions(project);
  const texts = recorded.filter(({ input }) => input.image === undefined);
  const positive = texts.filter(({ result }) => !result?.negated);
  const questionOf = ({ input }: RecordedQuestion): string =>
    JSON.stringify([
      materialKey(withReply(input, '')),
      input.minScore,
      input.model,
      input.jury,
      input.samples,
      input.tier,
    ]);
  const all = [...new Map(await mapInSlices(positive, (one) => [questionOf(one), one] as const)).values()];
  const assertions = all.slice(0, options.limit);

  const ofEach = await mapInSlices(assertions, ({ name, input, result }, assertion) => {
    const asked = withJudge(input, options.model);
    const forbids = result?.matcher === 'judge.safety' || onlyForbids(listOf(input.rubric));
    return repliesFor(input, unrelatedAnswer(all, assertion)).map(([kind, reply]): Probe => ({
      assertion,
      name,
      source: result && placeOf(result),
      kind,
      input: withReply(asked, reply),
      onlyForbids: forbids && !failsGrounding(input, kind),
    }));
  });
  const probes = ofEach.flat();
  const groundingOnly = assertions.filter(({ input }) => isGroundingOnly(input)).length;
  const remarks: [number, string][] = [
    [lost, 'whose last run recorded no material: not probed. Run the tests again'],
    [recorded.length - texts.length, 'on an image: not probed, since probes are text'],
    [texts.length - positive.length, 'under .not: not probed, since a wrong pass there turns the test red'],
    [
      groundingOnly,
      'with sources and no rubric: a reply that claims nothing passes grounding by design, so only replies with claims are tried. Add a rubric to demand an answer',
    ],
    [
      options.model ? 0 : assertions.filter(({ input }) => namesAppJudge(input)).length,
      "judged by the app's own model, which only a test can build: probed with the project's judge instead",
    ],
  ];
  return {
    assertions: assertions.length,
    probes,
    calls: await countCalls(project, probes, options),
    notices: remarks
      .filter(([amount]) => amount > 0)
      .map(([amount, why]) => `${count(amount, 'assertion')} ${why}.`),
  };
}

function namesAppJudge({ model, jury }: RecordedInput): boolean {
  return [...listOf(model), ...listOf(jury)].some((id) => id.startsWith(appJudgePrefix));
}

function withJudge(input: RecordedInput, model: string | undefined): RecordedInput {
  if (model) return { ...withoutJudge(input), model };
  return namesAppJudge(input) ? withoutJudge(input) : input;
}

/** The answer of a test that shares no question, answer, requirement or source with this one. */
function unrelatedAnswer(all: readonly RecordedQuestion[], index: number): string | undefined {
  const partsOf = (input: RecordedInput): (string | undefined)[] => {
    const { earlier, response } = exchangeOf(input);
    const question = earlier.findLast(({ role }) => role === 'user')?.content;
    return [
      response?.content,
      question,
      input.referenceAnswer,
      ...listOf(input.rubric),
      ...listOf(input.context),
    ];
  };
  const inputAt = (place: number): RecordedInput => (all[place % all.length] as RecordedQuestion).input;
  const own = new Set(partsOf(inputAt(index)).filter(Boolean));
  for (let step = 1; step < Math.min(all.length, neighboursTried); step++) {
    const parts = partsOf(inputAt(index + step));
    if (parts[0]?.trim() && !parts.some((part) => own.has(part))) return parts[0];
  }
  return undefined;
}

async function countCalls(
  project: Project,
  probes: readonly Probe[],
  { cache = cacheModeOf(project.settings), signal }: ProbeOptions,
): Promise<number> {
  if (cache === 'only') return 0;
  const cached = new Set<Probe>();
  if (cache === 'on') {
    await judgeMany(probes, { project, signal, cache: 'only', origin: 'probe' }, (probe, { verdict }) => {
      if (verdict) cached.add(probe);
    });
  }
  const judgement = startJudgement({ project, signal, cache });
  let calls = 0;
  for (const { input } of probes.filter((probe) => !cached.has(probe))) {
    await pause();
    if (signal?.aborted) throw cancelled();
    const panel = await seatPanel(input, judgement);
    const task = {
      material: materialOf(input),
      checklist: await buildChecklist(input, [], judgement),
      referenceAnswer: input.referenceAnswer,
      sample: 0,
    };
    for (const { grading } of panel) calls += graders[grading].prompts(task).length * (input.samples ?? 1);
  }
  return calls;
}
