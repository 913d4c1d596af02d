import { setImmediate } from 'node:timers/promises';
import { cancelled } from '../engine/in-flight.js';
import { judge } from '../engine/judge.js';
import type { RunOptions } from '../engine/judgement.js';
import type { Project } from '../project/project.js';
import { cacheModeOf, concurrencyOf } from '../project/run-settings.js';
import { type ErrorRecord, type JudgeErrorCode, toErrorRecord } from '../records/errors.js';
import { listOf, type RecordedInput } from '../records/input.js';
import type { Verdict } from '../records/verdict.js';

/** Enough to keep any provider's queue full, and few enough that their prompts and images take little memory. */
const leastInFlight = 24;
/** No other input would fare better, so the run ends. */
const fatal = new Set<JudgeErrorCode>(['CANCELLED', 'INVALID_CONFIG', 'NEWER_FORMAT']);
/** These are about the judge and not the input. After a few in a row, it is not asked again. */
const outages = new Set<JudgeErrorCode>([
  'AUTH',
  'QUOTA',
  'MODEL_NOT_FOUND',
  'UNREACHABLE',
  'DOWNLOAD_FAILED',
  'TIMEOUT',
]);
const outagesTolerated = 10;

export interface Job {
  input: RecordedInput;
  imageFolder?: string;
}

export type Judged = { verdict: Verdict; error?: undefined } | { verdict?: undefined; error: ErrorRecord };

/** Judges the jobs a bounded number at a time, and hands over each outcome as it arrives. */
export async function judgeMany<Item extends Job>(
  jobs: readonly Item[],
  options: RunOptions & { project: Project },
  onJudged: (job: Item, judged: Judged, index: number) => void,
): Promise<void> {
  const { settings } = options.project;
  const cache = options.cache ?? cacheModeOf(settings);
  let outage: { error: ErrorRecord; inARow: number } | undefined;

  const attempt = async ({ input, imageFolder }: Job): Promise<Judged> => {
    const givenUp = outage && outage.inARow >= outagesTolerated ? outage : undefined;
    if (givenUp && cache !== 'on') return { error: givenUp.error };
    try {
      const verdict = await judge(input, { ...options, imageFolder, cache: givenUp ? 'only' : cache });
      if (verdict.cost.calls > 0) outage = undefined;
      return { verdict };
    } catch (thrown) {
      const error = toErrorRecord(thrown);
      if (fatal.has(error.code)) throw thrown;
      if (outages.has(error.code)) outage = { error, inARow: (outage?.inARow ?? 0) + 1 };
      return { error: givenUp?.error ?? error };
    }
  };

  const queue = groupedBySources(jobs).values();
  let stopped = false;
  const work = async (): Promise<void> => {
    try {
      for (const [index, job] of queue) {
        if (options.signal?.aborted) throw cancelled();
        const judged = await attempt(job);
        if (stopped) return;
        onJudged(job, judged, index);
        // A replay never waits, and would keep Ctrl-C and the editor from being heard.
        await setImmediate();
      }
    } catch (error) {
      stopped = true;
      throw error;
    }
  };
  const workers = Math.min(jobs.length, Math.max(leastInFlight, concurrencyOf(settings) ?? 0));
  await Promise.all(Array.from({ length: workers }, work));
}

/** Jobs with the same sources go one after another, so that a server with a prefix cache reads those once. */
function groupedBySources<Item extends Job>(jobs: readonly Item[]): [index: number, job: Item][] {
  const groups = new Map<string, [number, Item][]>();
  for (const [index, job] of jobs.entries()) {
    const sources = listOf(job.input.context).join('\n');
    const group = groups.get(sources) ?? [];
    group.push([index, job]);
    groups.set(sources, group);
  }
  return [...groups.values()].flat();
}
