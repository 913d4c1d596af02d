import { isDeepStrictEqual } from 'node:util';
import { freshProject } from '../harness/folders.js';
import { generateCases } from '../harness/generated-cases.js';
import { installedBytes } from '../harness/install.js';
import { promptfooEnv } from '../harness/judge-cases.js';
import { measure, medianUsage, type Usage } from '../harness/processes.js';
import { progress, type Report } from '../harness/report.js';
import { withStubJudge } from '../harness/stub-judge.js';
import { concurrency, type Contestant, type ContestantName, contestants } from './contestants.js';
import { type Figures, stubTables } from './tables.js';

const cases = generateCases(1000);
const expected = cases.map((one) => one.expected === 'pass');
const slowCallMs = 200;

/** A figure counts only if the tool gave every expected verdict, with a call for each or, on a replay, none. */
function checkedRun(contestant: Contestant, cwd: string, calls: number, delayMs = 0): Promise<Usage> {
  return withStubJudge(delayMs, async (stub) => {
    const { outcomes, cpu, wall, peakMb } = await contestant.run(cases, stub, cwd);
    if (!isDeepStrictEqual(outcomes, expected)) {
      const at = expected.findIndex((pass, index) => outcomes[index] !== pass);
      throw new Error(`${contestant.label} gave ${JSON.stringify(outcomes[at])} for case ${at}.`);
    }
    if (stub.calls !== calls || stub.peakInFlight > concurrency) {
      throw new Error(
        `${contestant.label} made ${stub.calls} calls, not ${calls}, and up to ${stub.peakInFlight} at once.`,
      );
    }
    return { cpu, wall, peakMb };
  });
}

/** Times 1,000 judgements by every tool against a loopback stub. The tools take turns, round by round. */
export async function stubSuite({ rounds }: { rounds: number }): Promise<Report> {
  const entries = Object.entries(contestants).map(([name, contestant]) => ({
    name: name as ContestantName,
    contestant,
    runs: { load: [] as Usage[], fresh: [] as Usage[], replay: [] as Usage[] },
  }));
  for (let round = 1; round <= rounds; round++) {
    for (const { name, contestant, runs } of entries) {
      progress(`Round ${round} of ${rounds}: ${contestant.label}`);
      const cwd = freshProject(name);
      runs.fresh.push(await checkedRun(contestant, cwd, cases.length));
      if (contestant.caches) runs.replay.push(await checkedRun(contestant, cwd, 0));
      runs.load.push(await measure(contestant.load, { cwd, env: promptfooEnv(concurrency) }));
    }
  }
  const figures = {} as Record<ContestantName, Figures>;
  for (const { name, contestant, runs } of entries) {
    progress(`At ${slowCallMs} ms a call: ${contestant.label}`);
    figures[name] = {
      label: contestant.label,
      installedMb: installedBytes(contestant.home, contestant.package) / 1e6,
      load: medianUsage(runs.load),
      fresh: medianUsage(runs.fresh),
      replay: medianUsage(runs.replay),
      slow: await checkedRun(contestant, freshProject(name), cases.length, slowCallMs),
    };
  }
  const idealWall = (Math.ceil(cases.length / concurrency) * slowCallMs) / 1000;
  return {
    markdown: stubTables(figures, { rounds, idealWall }),
    raw: entries.map(({ name, runs }) => ({ ...figures[name], runs })),
  };
}
