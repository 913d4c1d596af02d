import { join } from 'node:path';
import * as z from 'zod';
import { withoutJudge } from '../calibration/material-key.js';
import { type ProbeKind, probeKinds } from '../calibration/probe/replies.js';
import { measuredNothing, type ProbeReport } from '../calibration/probe/run.js';
import { type ErrorRecord, errorRecordSchema } from '../records/errors.js';
import { recordedInputSchema } from '../records/input.js';
import type { ProbesView } from '../records/report.js';
import { costSchema, type Verdict, verdictSchema } from '../records/verdict.js';
import { digest } from '../store/digest.js';
import { readRecord, writeRecord } from '../store/judge-folder.js';

/** Holds a project's last probe run. */
export const probesFile = '.judge/probes.json';

const probeSchema = z.object({
  assertion: z.number(),
  name: z.string(),
  source: z.string().optional(),
  result: z.string().optional(),
  kind: z.enum(Object.keys(probeKinds) as ProbeKind[]),
  input: recordedInputSchema,
  onlyForbids: z.boolean(),
});
const findingsSchema = z.array(probeSchema.extend({ verdict: verdictSchema }));

const probeRunSchema = z.object({
  at: z.number(),
  assertions: z.number(),
  probes: z.number(),
  letThrough: findingsSchema,
  vacuous: findingsSchema,
  /** One that passed when it was last judged keeps that verdict, with its time. */
  errors: z.array(
    probeSchema.extend({
      error: errorRecordSchema,
      verdict: verdictSchema.optional(),
      keptFrom: z.number().optional(),
    }),
  ),
  cost: costSchema,
  notices: z.array(z.string()),
  summary: z.string(),
});

/** A recorded probe run, and its project. */
export type ProbeRun = z.infer<typeof probeRunSchema> & { root: string };

type Probe = z.infer<typeof probeSchema>;

/** A recorded probe that passed, or could not be judged. */
export interface RecordedFinding extends Probe {
  key: string;
  verdict?: Verdict;
  error?: ErrorRecord;
  keptFrom?: number;
}

/**
 * Records a probe run in place of the last one, and says whether it did. An error wipes out no finding:
 * a run that judged nothing is not recorded, and a probe that errored keeps what was last found.
 */
export function recordProbes(root: string, report: ProbeReport): boolean {
  if (measuredNothing(report)) return false;
  const last = report.errors.length > 0 ? lastProbeRun([root]) : undefined;
  const found = new Map(last && findingsOf(last).map((finding) => [questionOf(finding), finding]));
  const errors = report.errors.map((probe) => {
    const { verdict, keptFrom = last?.at } = found.get(questionOf(probe)) ?? {};
    return verdict ? { ...probe, verdict, keptFrom } : probe;
  });
  return writeRecord(root, probesFile, { ...report, errors, at: Date.now() });
}

/** What was put to a judge. The schema gives the fields one order, as they have when they are read back. */
function questionOf({ input }: Probe): string {
  return JSON.stringify(withoutJudge(recordedInputSchema.parse(input)));
}

/** What a probe run found, the replies that got through first. */
export function findingsOf({ letThrough, vacuous, errors }: ProbeRun): RecordedFinding[] {
  const kept = errors.filter(({ verdict }) => verdict);
  return [...letThrough, ...kept, ...vacuous, ...errors.filter(({ verdict }) => !verdict)].map((probe) => ({
    ...probe,
    key: digest(JSON.stringify([probe.result ?? probe.assertion, probe.kind, probe.input])),
  }));
}

/** The newest probe run of these projects. */
export function lastProbeRun(roots: readonly string[]): ProbeRun | undefined {
  return roots
    .flatMap((root) => {
      const run = readRecord(join(root, probesFile), probeRunSchema);
      return run ? { ...run, root } : [];
    })
    .sort((a, b) => b.at - a.at)[0];
}

/** A probe run as the report shows it. */
export function probesViewOf(run: ProbeRun): ProbesView {
  const { at, summary, notices, cost } = run;
  const findings = findingsOf(run).map(({ assertion, result, kind, ...finding }) => ({
    ...finding,
    reply: probeKinds[kind],
  }));
  return { at, summary, notices, cost, findings };
}
