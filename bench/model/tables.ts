import { agreementOf } from '../../src/calibration/figures/agreement.js';
import { percent } from '../../src/records/wording.js';
import type { Agreement } from '../../src/records/calibration.js';
import { fixed, metOrMissed, sum, table } from '../harness/report.js';
import type { Run } from './runs.js';
import { probeSet, targetSets, tunedSet } from './sets.js';

export interface Row {
  set: string;
  tool: string;
  expected: boolean[];
  floorSeconds: number;
  run: Run;
}

const us = 'judge-lens';

/** A tool's errors are left out, and counted apart. */
function agreementIn(rows: Row[]): Agreement {
  return agreementOf(
    rows.flatMap(({ expected, run }) =>
      run.outcomes.flatMap((actual, index) =>
        typeof actual === 'boolean' ? { expected: expected[index] === true, actual } : [],
      ),
    ),
  );
}

const secondsPerVerdict = (rows: Row[]): number =>
  sum(rows.map(({ run }) => run.seconds)) / agreementIn(rows).judged;
const labelsOf = ({ set, tool }: Row): string[] => [set === tunedSet ? `${set} (tuned on)` : set, tool];

function qualityCells(row: Row): (string | number)[] {
  const { judged, accuracy, accuracyInterval, kappa, falsePass, falseFail } = agreementIn([row]);
  const interval = accuracyInterval ? ` (${accuracyInterval.map((end) => percent(end)).join(' to ')})` : '';
  const { length } = row.expected;
  return [
    ...labelsOf(row),
    length,
    judged ? percent(accuracy) + interval : '–',
    fixed(kappa),
    falsePass,
    falseFail,
    length - judged,
  ];
}

function costCells(row: Row): (string | number)[] {
  const { run, floorSeconds, expected } = row;
  // A server whose log has no such lines leaves these unknown.
  const seen = run.requests > 0 ? [run.tokensSent, run.tokensRead] : [NaN, NaN];
  return [
    ...labelsOf(row),
    ...[...seen, run.outputTokens].map((tokens) => fixed(tokens / expected.length, 0)),
    fixed(secondsPerVerdict([row]), 1) + (run.reloads > 0 ? ' (with a reload)' : ''),
    fixed(run.firstVerdictSeconds, 0),
    fixed(secondsPerVerdict([row]) / floorSeconds, 1),
    fixed(run.load, 1),
  ];
}

interface Target {
  measure: string;
  sets: string[];
  of(rows: Row[]): number | null;
  best: 'lowest' | 'highest';
  goal: string;
  isMet(ours: number, theirs: number): boolean;
}

const halved = {
  best: 'lowest',
  goal: 'half or less',
  isMet: (ours: number, theirs: number) => ours <= theirs / 2,
} as const;
const falsePassRate = (rows: Row[]): number | null => agreementIn(rows).falsePassRate;

const targets: Target[] = [
  {
    measure: 'Share of verdicts that are wrong',
    sets: targetSets,
    of: (rows) => 1 - (agreementIn(rows).accuracy ?? NaN),
    ...halved,
  },
  {
    measure: 'False-pass rate',
    sets: targetSets,
    of: falsePassRate,
    best: 'lowest',
    goal: 'half or less, and 1 in 8',
    isMet: (ours, theirs) => ours <= Math.min(theirs / 2, 1 / 8),
  },
  {
    measure: 'Kappa, mean over the sets (0 where undefined)',
    sets: targetSets,
    of: (rows) => sum(rows.map((row) => agreementIn([row]).kappa ?? 0)) / rows.length,
    best: 'highest',
    goal: '0.70',
    isMet: (ours) => ours >= 0.7,
  },
  {
    measure: 'Seconds per verdict',
    sets: targetSets,
    of: secondsPerVerdict,
    best: 'lowest',
    goal: 'a third or less',
    isMet: (ours, theirs) => ours <= theirs / 3,
  },
  ...targetSets.map((set) => ({
    measure: `Seconds per verdict, ${set}`,
    sets: [set],
    of: secondsPerVerdict,
    ...halved,
  })),
  {
    measure: 'Share of probe replies accepted',
    sets: [probeSet],
    of: falsePassRate,
    best: 'lowest',
    goal: '1 in 30',
    isMet: (ours) => ours <= 1 / 30,
  },
];

/** Each measure is held against whichever peer is best at it. */
function targetCells(target: Target, all: Row[]): string[][] {
  const rows = all.filter(({ set }) => target.sets.includes(set));
  const figures = [...Map.groupBy(rows, ({ tool }) => tool)].map(([tool, own]) => ({
    tool,
    value: target.of(own) ?? NaN,
  }));
  const ours = figures.find(({ tool }) => tool === us);
  const best = figures
    .filter(({ tool, value }) => !tool.startsWith(us) && !Number.isNaN(value))
    .sort((a, b) => a.value - b.value)
    .at(target.best === 'lowest' ? 0 : -1);
  if (!ours || !best) return [];
  const sets = new Set(rows.map(({ set }) => set)).size;
  const partly = sets < target.sets.length ? ` on ${sets} of ${target.sets.length} sets` : '';
  const result = metOrMissed(target.isMet(ours.value, best.value)) + partly;
  return [[target.measure, fixed(ours.value), best.tool, fixed(best.value), target.goal, result]];
}

export function modelTables(rows: Row[]): string[] {
  const builds = new Set(rows.filter(({ tool }) => tool.startsWith(us)).map(({ run }) => run.commit));
  return [
    table(
      ['Set', 'Tool', 'Cases', 'Accuracy (95% interval)', 'Kappa', 'False passes', 'False fails', 'Errors'],
      rows.map(qualityCells),
    ),
    "Tokens are per case. Seconds leave out loading the model, and include the one-time reading of a tool's fixed prefix.",
    table(
      [
        'Set',
        'Tool',
        'Tokens sent',
        'Newly read',
        'Tokens out',
        'Seconds per verdict',
        'First verdict, s',
        'Times the floor',
        'Load',
      ],
      rows.map(costCells),
    ),
    table(
      ['Measure', 'Judge Lens', 'Best peer', 'Its figure', 'Target', 'Result'],
      targets.flatMap((target) => targetCells(target, rows)),
    ),
    ...(builds.size > 1
      ? [`**The saved runs of Judge Lens mix builds (${[...builds].join(', ')}).** Use \`--redo ${us}\`.`]
      : []),
  ];
}
