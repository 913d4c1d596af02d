import type { ReactNode } from 'react';
import type { CaseResult } from '../../src/records/calibration.js';
import { Icon, OutcomeIcon } from '../controls/icon.js';
import { Section } from '../controls/layout.js';
import { RowContent, VirtualList } from '../controls/virtual-list.js';
import { caseId, cells } from './cells.js';
import type { ShownRun } from './run-gate.js';

/** The cases in the chosen cell of the matrix. */
export function CaseList({
  report,
  judge,
  focus,
  setFocus,
  onReview,
}: ShownRun & { onReview: () => void }): ReactNode {
  const { title, holds } = cells[focus.cell];
  const rows = judge.results.filter(holds).map((result) => ({ key: caseId(result), result }));
  return (
    <Section title={title} aside={rows.length > 0 && 'open one to review it'}>
      <div className="cases">
        {rows.length === 0 ? (
          <p className="empty muted">
            No {title.toLowerCase()}
            {judge.judged < report.cases && ` among the ${judge.judged} judged`}.
          </p>
        ) : (
          <VirtualList
            key={focus.cell}
            id={`cases-${focus.cell}`}
            label={title}
            rows={rows}
            selected={focus.case}
            onSelect={(id) => setFocus({ ...focus, case: id })}
            onOpen={onReview}
            openOnClick
          >
            {({ result }) => (
              <RowContent
                icon={agreementIcon(result)}
                title={result.name}
                trailing={result.score}
                description={describe(result)}
              />
            )}
          </VirtualList>
        )}
      </div>
    </Section>
  );
}

/** The judge's own tick would make a false pass look fine, so the icon says whether the judge was right. */
function agreementIcon({ actual, expected }: CaseResult): ReactNode {
  if (actual === 'error') return <OutcomeIcon outcome="error" />;
  if (actual === expected) return <Icon name="check" tone="pass" label="Agrees with the label" />;
  return <Icon name="warning" tone={actual === 'pass' ? 'fail' : 'error'} label="Disagrees with the label" />;
}

function describe({ actual, expected, before, error, verdict, letThrough = [] }: CaseResult): string {
  const suspects = letThrough.map((item) => verdict?.criteria[item]?.criterion);
  const now =
    error?.message ??
    (suspects.length > 0 ? `Let through: ${suspects.join('; ')}` : `Labelled ${expected}, judged ${actual}`);
  return before && before !== actual ? `Was ${before} in the run before. ${now}` : now;
}
