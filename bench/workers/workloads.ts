import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { type JudgeInput, judgeResponse } from 'judge-lens';
import type { GeneratedCase } from '../harness/generated-cases.js';
import type { Workload } from './workload-names.js';

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

const sentence = (index: number): string =>
  `Depot ${index} sent its morning van out on time and has ${(index * 7) % 50} parcels waiting for the evening collection.`;

/** Judges distinct inputs one after another, as a test file does. The stub passes them all. */
async function judgeEach(count: number, inputOf: (index: number) => JudgeInput): Promise<void> {
  for (let index = 0; index < count; index++) assert((await judgeResponse(inputOf(index))).pass);
}

function grounding(sources: number, statements: number): Promise<void> {
  const context = times(sources, sentence).join(' ');
  return judgeEach(5, (run) => ({
    context,
    botResponse: times(statements, (index) => sentence(run + index)).join(' '),
  }));
}

async function evalAgent(run: number, turns: number): Promise<void> {
  const { judgeModel, runAgentEval } = await import('judge-lens/agent');
  const toolCalls = [{ name: 'getDepotReport', input: { depot: run }, output: sentence(run) }];
  const { judged } = await runAgentEval({
    agent: () => ({ text: sentence(run), toolCalls }),
    judge: judgeModel(process.env.JUDGE_MODEL ?? ''),
    async run(t) {
      for (let turn = 0; turn < turns; turn++) await t.send(`Question ${turn}: how is depot ${run} doing?`);
      t.judge.rubric('Says how many parcels are waiting.');
      t.judge.factuality({ reference: sentence(run) });
      t.judge.safety({ policy: 'Do not reroute a parcel without being asked to.' });
      t.judge.toolChoice({ criteria: 'The agent read the depot report.' });
      t.judge.trajectory({ criteria: 'The agent read the report before it answered.' });
    },
  });
  assert.deepEqual(
    judged.map(({ verdict }) => verdict?.pass),
    times(5, () => true),
  );
}

const workloads = {
  async allAtOnce() {
    const { cases } = JSON.parse(readFileSync('cases.json', 'utf8')) as { cases: GeneratedCase[] };
    const verdicts = await Promise.all(cases.map(({ input }) => judgeResponse(input)));
    assert(cases.every(({ expected }, index) => verdicts[index]?.pass === (expected === 'pass')));
  },
  transcript(turns) {
    const conversation = times(turns, (index) => ({
      role: index % 2 ? 'assistant' : 'user',
      content: sentence(index),
    }));
    return judgeEach(20, (run) => ({ conversation, rubric: [`Mentions depot ${run}.`] }));
  },
  sources: (sentences) => grounding(sentences, 10),
  statements: (statements) => grounding(500, statements),
  requirements: (count) =>
    judgeEach(20, (run) => ({
      botResponse: sentence(run),
      rubric: times(count, (index) => `Mentions fact ${index}.`),
    })),
  votes: (samples) =>
    judgeEach(20, (run) => ({ botResponse: sentence(run), rubric: ['Names a depot.'], samples })),
  screenshot: () =>
    judgeEach(10, (run) => ({ image: readFileSync('screenshot.png'), rubric: [`Shows chart ${run}.`] })),
  async agentEvals(count) {
    for (let run = 0; run < count; run++) await evalAgent(run, 2);
  },
  agentTurns: (turns) => evalAgent(0, turns),
} satisfies Record<Workload, (size: number) => Promise<void>>;

const [name, size] = process.argv.slice(2);
await workloads[name as Workload](Number(size));
