import { probeKinds } from '../calibration/probe/replies.js';
import type { ProbeReport } from '../calibration/probe/run.js';
import type { ProbesView } from '../records/report.js';

/** What a probe run found, the replies that got through first. */
export function probesViewOf({
  summary,
  notices,
  cost,
  letThrough,
  vacuous,
  errors,
}: ProbeReport): ProbesView {
  const findings = [...letThrough, ...vacuous, ...errors].map((probe, index) => ({
    key: String(index),
    name: probe.name,
    source: probe.source,
    reply: probeKinds[probe.kind],
    onlyForbids: probe.onlyForbids,
    input: probe.input,
    ...('verdict' in probe ? { verdict: probe.verdict } : { error: probe.error }),
  }));
  return { summary, notices, cost, findings };
}
