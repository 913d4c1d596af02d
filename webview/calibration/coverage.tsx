import type { ReactNode } from 'react';
import type { CalibrationReport, JudgeReport } from '../../src/records/calibration.js';
import { shortModel } from '../../src/records/model-names.js';
import { count } from '../../src/records/wording.js';
import { EmptyState, Notice } from '../controls/layout.js';
import { Button } from '../controls/toolkit.js';
import { post, readOnly } from '../host/host.js';

/** Why a judge's figures do not speak for the dataset as it is now. */
export interface Gap {
  title: string;
  text: string;
}

/** A judge's short name, which differs from that of every other in its run. */
export function nameIn({ reports }: CalibrationReport, judge: string): string {
  return shortModel(
    judge,
    reports.map((other) => other.judge),
  );
}

export function gapOf(
  report: CalibrationReport,
  { judge, judged, errors, pending }: JudgeReport,
): Gap | undefined {
  const { cases } = report;
  if (cases === 0) return { title: 'Nothing was measured', text: 'No labelled case is left to measure on.' };
  if (judged === cases) return undefined;
  const text = [
    errors > 0 && `${nameIn(report, judge)} errored on ${errors} of ${count(cases, 'case')}.`,
    pending > 0 && `${pending} of ${count(cases, 'case')} changed or came after this run.`,
    judged > 0 && `The figures cover only the other ${judged}.`,
    'Calibrate again.',
  ];
  const title = pending > 0 ? 'Out of date' : judged > 0 ? 'Partly measured' : 'Nothing was measured';
  return { title, text: text.filter(Boolean).join(' ') };
}

/** Stands above figures that leave cases out. */
export function GapNotice({ gap: { title, text } }: { gap: Gap }): ReactNode {
  return (
    <Notice tone="error">
      <strong>{title}.</strong> {text}
    </Notice>
  );
}

/** Stands in place of an empty list, which would read as good news. */
export function GapState({ gap: { title, text } }: { gap: Gap }): ReactNode {
  return (
    <EmptyState icon="warning" title={title}>
      <p>{text}</p>
      {!readOnly && (
        <Button primary onClick={() => post({ type: 'run', action: 'calibrate' })}>
          Calibrate
        </Button>
      )}
    </EmptyState>
  );
}
