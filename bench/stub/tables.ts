import { versionOf } from '../harness/install.js';
import type { Usage } from '../harness/processes.js';
import { fixed, metOrMissed, table } from '../harness/report.js';
import { concurrency, type ContestantName } from './contestants.js';

export interface Figures {
  label: string;
  installedMb: number;
  load: Usage;
  fresh: Usage;
  /** Not numbers for a tool with no cache. */
  replay: Usage;
  slow: Usage;
}

const peakOf = ({ fresh, replay, slow }: Figures): number =>
  Math.max(...[fresh, replay, slow].map(({ peakMb }) => peakMb).filter(Number.isFinite));

export function stubTables(
  figures: Record<ContestantName, Figures>,
  { rounds, idealWall }: { rounds: number; idealWall: number },
): string[] {
  const { ourLibrary, ourCommand, promptfooApi, promptfooCommand, autoevals } = figures;
  const ourPeak = Math.max(peakOf(ourLibrary), peakOf(ourCommand));
  const leanestPeer = Math.min(...[promptfooApi, promptfooCommand, autoevals].map(peakOf));
  const targets: [measure: string, ours: number, against: string, theirs: number, most: number][] = [
    [
      'Replay, command line, CPU s',
      ourCommand.replay.cpu,
      promptfooCommand.label,
      promptfooCommand.replay.cpu,
      1 / 10,
    ],
    ['Replay, library, CPU s', ourLibrary.replay.cpu, promptfooApi.label, promptfooApi.replay.cpu, 1 / 5],
    [
      'Fresh with cache writes, CPU s',
      ourLibrary.fresh.cpu,
      promptfooApi.label,
      promptfooApi.fresh.cpu,
      1 / 3,
    ],
    ['Wall at 200 ms a call, s', ourLibrary.slow.wall, 'The ideal', idealWall, 1.05],
    ['Import, CPU s', ourLibrary.load.cpu, autoevals.label, autoevals.load.cpu, 1 / 2],
    ['Installed size, MB', ourLibrary.installedMb, autoevals.label, autoevals.installedMb, 1],
    ['Peak memory, MB', ourPeak, 'The leanest peer', leanestPeer, 1],
  ];
  return [
    `1,000 judgements, ${concurrency} at a time; ${['promptfoo', 'autoevals', 'openai'].map(versionOf).join(', ')}. ` +
      `Times are seconds for the whole process: the median of ${rounds}, and one run at 200 ms a call.`,
    table(
      [
        'Tool',
        'Installed MB',
        'Import CPU',
        'Fresh CPU',
        'Fresh wall',
        'Replay CPU',
        'Replay wall',
        'Wall at 200 ms',
        'Peak MB',
      ],
      Object.values(figures).map((tool) => [
        tool.label,
        fixed(tool.installedMb, 1),
        ...[
          tool.load.cpu,
          tool.fresh.cpu,
          tool.fresh.wall,
          tool.replay.cpu,
          tool.replay.wall,
          tool.slow.wall,
        ].map((seconds) => fixed(seconds)),
        fixed(peakOf(tool), 0),
      ]),
    ),
    table(
      ['Measure', 'Judge Lens', 'Against', 'Its figure', 'Ratio', 'Target', 'Result'],
      targets.map(([measure, ours, against, theirs, most]) => [
        measure,
        fixed(ours),
        against,
        fixed(theirs),
        fixed(ours / theirs, 3),
        `≤ ${fixed(most)}`,
        metOrMissed(ours / theirs <= most),
      ]),
    ),
  ];
}
