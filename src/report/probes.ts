import { join } from 'node:path';
import * as z from 'zod';
import { type ProbeKind, probeKinds } from '../calibration/probe/replies.js';
import type { ProbeReport } from '../calibration/probe/run.js';
import { errorRecordSchema } from '../records/errors.js';
import { recordedInputSchema } from '../records/input.js';
import type { ProbesView } from '../records/report.js';
import { costSchema, verdictSchema } from '../records/verdict.js';
import { readRecord, writeRecord } from '../store/judge-folder.js';

/** Holds a project's last probe run. */
export const probesFile = '.judge/probes.json';

const probeSchema = z.object({
  assertion: z.number(),
  name: z.string(),
  source: z.string().optional(),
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
  errors: z.array(probeSchema.extend({ error: errorRecordSchema })),
  cost: costSchema,
  notices: z.array(z.string()),
  summary: z.string(),
});

/** A recorded probe run, and its project. */
export type ProbeRun = z.infer<typeof probeRunSchema> & { root: string };

/** Records a probe run in place of the last one. It says whether it could. */
export function recordProbes(root: string, report: ProbeReport): boolean {
  return writeRecord(root, probesFile, { ...report, at: Date.now() });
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

/** What a probe run found, the replies that got through first. */
export function probesViewOf({
  at,
  summary,
  notices,
  cost,
  letThrough,
  vacuous,
  errors,
}: ProbeRun): ProbesView {
  const findings = [...letThrough, ...vacuous, ...errors].map((probe, index) => ({
    key: String(index),
    name: probe.name,
    source: probe.source,
    reply: probeKinds[probe.kind],
    onlyForbids: probe.onlyForbids,
    input: probe.input,
    ...('verdict' in probe ? { verdict: probe.verdict } : { error: probe.error }),
  }));
  return { at, summary, notices, cost, findings };
}
