import { setImmediate } from 'node:timers/promises';
import { buildChecklist } from '../../engine/checklist/checklist.js';
import { graders } from '../../engine/grading/graders.js';
import { cancelled } from '../../engine/in-flight.js';
import { startJudgement } from '../../engine/judgement.js';
import { materialOf } from '../../engine/material.js';
import { seatPanel } from '../../engine/panel.js';
import type { Project } from '../../project/project.js';
import { type CacheMode, cacheModeOf } from '../../project/run-settings.js';
import { exchangeOf } from '../../records/exchange.js';
import { appJudgePrefix, listOf, type RecordedInput } from '../../records/input.js';
import { judgeMany } from '../judge-many.js';
import { type EarlierJudge, findLeaving, type Leaving, type Sending } from '../leaving.js';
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
  /** The id of that result. */
  result?: string;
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
  /** Ask before running the plan, if this is set. */
  leaving?: Leaving;
}

export interface ProbeOptions {
  /** In place of the judge that each assertion had. */
  model?: string;
  /** Only the first so many assertions. */
  limit?: number;
  cache?: CacheMode;
  signal?: AbortSignal;
}

/** A plan before any judge is looked at. */
export interface ProbeDraft extends Pick<ProbePlan, 'assertions' | 'probes' | 'notices'> {
  sendings: Sending[];
}

/** Works out which replies to try on the recorded assertions, and what that will cost. It asks no model. */
export async function planProbes(project: Project, options: ProbeOptions = {}): Promise<ProbePlan> {
  return costProbes(project, await draftProbes(project, options), options);
}

/** The half of `planProbes` that needs only the project's files. */
export async function draftProbes(project: Project, options: ProbeOptions = {}): Promise<ProbeDraft> {
  const { questions: recorded, lost } = await recordedQuestions(project);
  const texts = recorded.filter(({ input }) => input.image === undefined);
  const positive = texts.filter(({ result }) => !result?.negated).map(onItsJudge);
  const questionOf = ({ input, earlier }: RecordedQuestion): string =>
    JSON.stringify([
      materialKey(withReply(input, '')),
      input.minScore,
      input.model,
      input.jury,
      input.samples,
      input.tier,
      judgesKey(earlier),
    ]);
  const all = [...new Map(positive.map((one) => [questionOf(one), one] as const)).values()];
  const assertions = all.slice(0, options.limit);

  const probes = assertions.flatMap(({ name, input, result }, assertion) => {
    const asked = options.model ? { ...withoutJudge(input), model: options.model } : input;
    const forbids = result?.matcher === 'judge.safety' || onlyForbids(listOf(input.rubric));
    return repliesFor(input, unrelatedAnswer(all, assertion, options.model !== undefined)).map(
      ([kind, reply]): Probe => ({
        assertion,
        name,
        source: result && placeOf(result),
        result: result?.id,
        kind,
        input: withReply(asked, reply),
        onlyForbids: forbids && !failsGrounding(input, kind),
      }),
    );
  });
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
      options.model ? 0 : assertions.filter(({ earlier }) => earlier.some(isAppJudge)).length,
      "judged by the app's own model, which only a test can build: probed with the project's judge instead",
    ],
  ];
  return {
    assertions: assertions.length,
    probes,
    sendings: assertions.map(({ input, earlier }) => ({ voters: input, pieces: [earlier] })),
    notices: remarks
      .filter(([amount]) => amount > 0)
      .map(([amount, why]) => `${count(amount, 'assertion')} ${why}.`),
  };
}

/** The half of `planProbes` that needs its judges. */
export async function costProbes(
  project: Project,
  { sendings, ...draft }: ProbeDraft,
  options: ProbeOptions,
): Promise<ProbePlan> {
  const uncached = await withoutCached(project, draft.probes, options);
  // Cached probes count too: one that replays here may still miss on the build that the server has now.
  const needsNoConsent =
    options.model !== undefined || (options.cache ?? cacheModeOf(project.settings)) === 'only';
  return {
    ...draft,
    calls: await countCalls(project, uncached, options),
    leaving: needsNoConsent ? undefined : await findLeaving(project, sendings),
  };
}

function isAppJudge({ model }: EarlierJudge): boolean {
  return model?.startsWith(appJudgePrefix) === true;
}

/** A question that names the judges which it had, whatever the settings name now. */
function onItsJudge(question: RecordedQuestion): RecordedQuestion {
  const { input, earlier } = question;
  if (earlier.some(isAppJudge)) return { ...question, input: withoutJudge(input) };
  const names = [...new Set(earlier.flatMap(({ model }) => model ?? []))];
  if (names.length === 0) return question;
  const voters = names.length > 1 ? { jury: names } : { model: names[0] };
  return { ...question, input: { ...withoutJudge(input), ...voters, samples: input.samples } };
}

function judgesKey(earlier: readonly EarlierJudge[]): string {
  return [...new Set(earlier.map(({ model, destination }) => `${model} ${destination?.server}`))].join();
}

/**
 * The answer of a test that shares no question, answer, requirement or source with this one.
 * It had the same judges, since an answer that stayed on a local judge must not reach another's.
 */
function unrelatedAnswer(
  all: readonly RecordedQuestion[],
  index: number,
  isJudgeNamed: boolean,
): string | undefined {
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
  const questionAt = (place: number): RecordedQuestion => all[place % all.length] as RecordedQuestion;
  const own = new Set(partsOf(questionAt(index).input).filter(Boolean));
  const judges = judgesKey(questionAt(index).earlier);
  for (let step = 1; step < Math.min(all.length, neighboursTried); step++) {
    const { input, earlier } = questionAt(index + step);
    if (!isJudgeNamed && judgesKey(earlier) !== judges) continue;
    const parts = partsOf(input);
    if (parts[0]?.trim() && !parts.some((part) => own.has(part))) return parts[0];
  }
  return undefined;
}

/** The probes that would be sent to a judge. */
async function withoutCached(
  project: Project,
  probes: readonly Probe[],
  { cache = cacheModeOf(project.settings), signal }: ProbeOptions,
): Promise<Probe[]> {
  if (cache === 'only') return [];
  const cached = new Set<Probe>();
  if (cache === 'on') {
    await judgeMany(probes, { project, signal, cache: 'only', origin: 'probe' }, (probe, { verdict }) => {
      if (verdict) cached.add(probe);
    });
  }
  return probes.filter((probe) => !cached.has(probe));
}

async function countCalls(
  project: Project,
  probes: readonly Probe[],
  { cache, signal }: ProbeOptions,
): Promise<number> {
  const judgement = startJudgement({ project, signal, cache });
  let calls = 0;
  for (const { input } of probes) {
    // Nothing here waits, which would keep Ctrl-C and the editor from being heard.
    await setImmediate();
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
