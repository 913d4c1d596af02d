import { freshProject } from '../harness/folders.js';
import { measure, type Usage } from '../harness/processes.js';
import { fixed, metOrMissed, progress, type Report, table } from '../harness/report.js';
import { withStubJudge } from '../harness/stub-judge.js';
import { type Journey, journeys } from './journeys.js';

const growth = 10;
const mostMbAtOnce = 200;

interface Timing extends Usage {
  label: string;
  calls: number;
  peakInFlight: number;
}

async function travel(name: string, journey: Journey, size: number): Promise<Timing[]> {
  const cwd = freshProject(`scale-${name}-${size}`);
  journey.prepare?.(cwd, size);
  const timings: Timing[] = [];
  for (const { label, args, asks, says, exitCodes } of journey.steps(size)) {
    await withStubJudge(journey.delayMs ?? 0, async (stub) => {
      const { stdout, ...usage } = await measure(args, { cwd, env: stub.env }, exitCodes);
      const { calls, peakInFlight } = stub;
      if (calls > 0 !== asks) throw new Error(`${label} made ${calls} calls.`);
      if (says?.test(stdout) === false)
        throw new Error(`${label} did not say ${says}:\n${stdout.slice(0, 1500)}`);
      progress(
        `${label}, ${size} ${journey.unit}: ${fixed(usage.cpu)} s of CPU, ${fixed(usage.peakMb, 0)} MB`,
      );
      timings.push({ ...usage, label, calls, peakInFlight });
    });
  }
  return timings;
}

interface Row {
  name: string;
  journey: Journey;
  small: Timing;
  large: Timing;
}

function cellsOf({ journey, small, large }: Row): string[] {
  const both = (field: keyof Usage, digits: number): string =>
    `${fixed(small[field], digits)} → ${fixed(large[field], digits)}`;
  const ratios = [large.cpu / small.cpu, large.peakMb / small.peakMb];
  return [
    small.label,
    `${journey.small.toLocaleString('en')} → ${(journey.small * growth).toLocaleString('en')} ${journey.unit}`,
    both('wall', 2),
    both('cpu', 2),
    both('peakMb', 0),
    ...ratios.map((ratio) => fixed(ratio, 1)),
    metOrMissed(Math.max(...ratios) <= growth),
  ];
}

/** Runs each feature through the interface that users call, on small input and on ten times as much. */
export async function scaleSuite({ only }: { only: string[] }): Promise<Report> {
  const rows: Row[] = [];
  for (const [name, journey] of Object.entries(journeys).filter(([known]) => only.includes(known))) {
    const smalls = await travel(name, journey, journey.small);
    const larges = await travel(name, journey, journey.small * growth);
    rows.push(...smalls.map((small, step) => ({ name, journey, small, large: larges[step] as Timing })));
  }
  const markdown = [
    table(
      [
        'Feature',
        'Size',
        'Wall s',
        'CPU s',
        'Peak MB',
        'CPU growth',
        'Memory growth',
        `Within ${growth} times`,
      ],
      rows.map(cellsOf),
    ),
  ];
  const atOnce = rows.find(({ name }) => name === 'promise-all')?.small;
  if (atOnce) {
    markdown.push(
      `${atOnce.calls.toLocaleString('en')} judgements under \`Promise.all\` had at most ${atOnce.peakInFlight} requests in flight, and took ` +
        `${fixed(atOnce.peakMb, 0)} MB. The target is under ${mostMbAtOnce} MB: ${metOrMissed(atOnce.peakMb < mostMbAtOnce)}.`,
    );
  }
  return { markdown, raw: rows };
}
