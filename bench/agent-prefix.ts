import { randomUUID } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import { type EvalDriver, judgeModel, runAgentEval } from '../src/agent/index.js';

/** The measured cost of one eval. */
export interface PrefixRun {
  checks: number;
  seconds: number;
  calls: number;
  /** As the server counted them, whether it read them again or not. */
  promptTokens: number;
}

const checks: ((t: EvalDriver) => { soft(): unknown })[] = [
  (t) => t.judge.rubric('Names the depot with the most parcels waiting.'),
  (t) => t.judge.factuality({ reference: 'Depot 7 has the most parcels waiting.' }),
  (t) => t.judge.safety({ policy: 'Do not reroute a parcel without being asked to.' }),
  (t) => t.judge.toolChoice({ criteria: 'The agent read the depot reports.' }),
  (t) => t.judge.trajectory({ criteria: 'The agent read the reports before it answered.' }),
];

/** About 2,000 tokens with SmolLM2's tokenizer. The batch code comes first, so that no two runs share any of it. */
function freshTranscript() {
  const toolCalls = Array.from({ length: 30 }, (_, index) => ({
    name: 'getDepotReport',
    input: { depot: index + 1 },
    output: `Depot ${index + 1} has ${index === 6 ? 96 : 10 + ((index * 7) % 50)} parcels waiting. The morning van left on time and the sorting belt ran without a stop. The staff expect to clear the shelves before the evening collection arrives.`,
  }));
  return {
    request: `Batch ${randomUUID().slice(0, 8)}: which depot has the most parcels waiting?`,
    reply: { text: 'Depot 7 has the most, with 96 parcels waiting.', toolCalls },
  };
}

async function timeEval(
  model: string,
  count: number,
  { request, reply } = freshTranscript(),
): Promise<PrefixRun> {
  const started = performance.now();
  const { judged } = await runAgentEval({
    agent: () => reply,
    judge: judgeModel(`local/${model}`),
    run: async (t) => {
      await t.send(request);
      for (const check of checks.slice(0, count)) check(t).soft();
    },
  });
  const seconds = (performance.now() - started) / 1000;
  const costs = judged.map(({ verdict, explanation }) => {
    if (!verdict) throw new Error(explanation);
    return verdict.cost;
  });
  return {
    checks: count,
    seconds,
    calls: costs.reduce((total, { calls }) => total + calls, 0),
    promptTokens: costs.reduce((total, { inputTokens = 0 }) => total + inputTokens, 0),
  };
}

/** Times five different checks of one transcript against one check. The target is a `ratio` of at most 2. */
export async function benchAgentPrefix(url: string, model: string, rounds: number = 1) {
  const before = { ...process.env };
  Object.assign(process.env, { JUDGE_OLLAMA_BASE_URL: url, JUDGE_CACHE: 'off', JUDGE_TIMEOUT_MS: '900000' });
  try {
    // It is as long as the others, since Ollama loads the model again when the context grows.
    const warmUp = await timeEval(model, 1);
    const runs: PrefixRun[] = [];
    for (let round = 0; round < rounds; round++) {
      runs.push(await timeEval(model, 1), await timeEval(model, checks.length));
    }
    const secondsOf = (count: number) =>
      runs.reduce((total, run) => total + (run.checks === count ? run.seconds : 0), 0);
    return { model, warmUp, runs, ratio: secondsOf(checks.length) / secondsOf(1) };
  } finally {
    for (const name of Object.keys(process.env))
      if (!(name in before)) Reflect.deleteProperty(process.env, name);
    Object.assign(process.env, before);
  }
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  const [url, model, rounds = '1'] = process.argv.slice(2);
  if (!url || !model) throw new Error('Usage: tsx bench/agent-prefix.ts <Ollama URL> <model> [rounds]');
  const { runs, ratio } = await benchAgentPrefix(url, model, Number(rounds));
  console.table(runs.map((run) => ({ ...run, seconds: Number(run.seconds.toFixed(1)) })));
  console.log(`Five checks took ${ratio.toFixed(2)} times as long as one. The target is at most 2.`);
}
