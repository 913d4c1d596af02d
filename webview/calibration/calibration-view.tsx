import type { ReactNode } from 'react';
import type { GroupAgreement, JudgeReport } from '../../src/records/calibration.js';
import { count, percent } from '../../src/records/wording.js';
import { MetIcon, OutcomeIcon } from '../controls/icon.js';
import { Meter, Notice, Section, Table } from '../controls/layout.js';
import { ScrollPane } from '../controls/scroll-pane.js';
import { Button } from '../controls/toolkit.js';
import { RowContent, VirtualList } from '../controls/virtual-list.js';
import { kappaText, moment, shortModel } from '../format.js';
import { post, readOnly } from '../host/host.js';
import { caseId, cells } from './cells.js';
import { ConfusionMatrix } from './confusion-matrix.js';
import { JudgesTable } from './judges-table.js';
import type { ShownRun } from './run-gate.js';
import { ThresholdCurve } from './threshold-curve.js';

const statusTones = { met: 'pass', failed: 'fail', unmeasured: 'error' } as const;
/** The worst come first, and a dataset can word every requirement differently. */
const mostGroups = 12;

/** Whether a judge can be trusted: its figures, and the cases behind them. */
export function CalibrationView(props: ShownRun & { onReview: () => void }): ReactNode {
  const { title, report, judge, focus, setFocus, picker } = props;
  const gated = judge.gates.length > 0;
  const whose = report.reports.length > 1 && shortModel(judge.judge);
  return (
    <ScrollPane label="Calibration" subject={props.runKey}>
      <header className="subject">
        <div>
          <h2>{title}</h2>
          <p className="crumbs muted">
            <span>{count(report.cases, 'reviewed case')}</span>
            {report.unreviewed > 0 && <span>{report.unreviewed} unreviewed, in no figure</span>}
            <span>{moment(report.at)}</span>
          </p>
        </div>
        <div className="actions">
          {picker}
          {!readOnly && (
            <>
              <Button primary icon="dashboard" onClick={() => post({ type: 'run', action: 'calibrate' })}>Calibrate</Button>
              <Button onClick={() => post({ type: 'run', action: 'reviewLabels' })}>Review Labels</Button>
            </>
          )}
        </div>
      </header>
      {(gated || report.status !== 'met' || report.scope.limit || report.scope.shard) && (
        <Notice tone={gated || report.status !== 'met' ? statusTones[report.status] : 'muted'}>
          {report.summary}
          {judge.pending > 0 && ` ${count(judge.pending, 'case')} changed or came after this run, so calibrate again.`}
        </Notice>
      )}
      {report.notices.map((notice) => <Notice key={notice}>{notice}</Notice>)}
      <Section title="Judges">
        <JudgesTable report={report} selected={focus.judge} onSelect={(judge) => setFocus({ ...focus, judge, case: undefined })} />
        {report.comparisons.map(({ summary, judges }) => (
          <p key={judges.join()}>{judges.reduce((text, name) => text.replaceAll(name, () => shortModel(name)), summary)}</p>
        ))}
      </Section>
      <div className="columns">
        <Section title="Confusion matrix" aside={whose}>
          <ConfusionMatrix judge={judge} selected={focus.cell} onSelect={(cell) => setFocus({ ...focus, cell, case: undefined })} />
          <p className="muted">
            {judge.chance.summary}
            {judge.moreFailsNeeded > 0 && ` To bound the false-pass rate under 5%, it would have to catch ${count(judge.moreFailsNeeded, 'more failed case')}.`}
          </p>
        </Section>
        <Cases {...props} />
      </div>
      <div className="columns">
        {judge.thresholds.length > 0 && (
          <Section title="Thresholds" aside="from the votes already cast">
            <ThresholdCurve thresholds={judge.thresholds} />
          </Section>
        )}
        <div>
          {gated && <Gates judge={judge} whose={whose} />}
          {judge.cut && <Cut advice={judge.cut} />}
          <Groups noun="Tag" groups={judge.tags} />
          <Groups noun="Requirement" groups={judge.requirements?.each ?? []} />
        </div>
      </div>
    </ScrollPane>
  );
}

function Cases({ judge, focus, setFocus, onReview }: ShownRun & { onReview: () => void }): ReactNode {
  const { title, holds } = cells[focus.cell];
  const rows = judge.results.filter(holds).map((result) => ({ key: caseId(result), result }));
  const select = (id: string): void => setFocus({ ...focus, case: id });
  return (
    <Section title={title} aside={rows.length > 0 && 'open one to review it'}>
      <div className="cases">
        {rows.length === 0 ? (
          <p className="empty muted">No {title.toLowerCase()}.</p>
        ) : (
          <VirtualList key={focus.cell} id={`cases-${focus.cell}`} label={title} rows={rows} selected={focus.case} onSelect={select} onOpen={onReview} openOnClick>
            {({ result: { name, actual, expected, before, score, error } }) => (
              <RowContent
                icon={<OutcomeIcon outcome={actual} />}
                title={name}
                trailing={score}
                description={error?.message ?? `Labelled ${expected}, judged ${actual}${before && before !== actual ? ` (${before} in the run before)` : ''}`}
              />
            )}
          </VirtualList>
        )}
      </div>
    </Section>
  );
}

function Gates({ judge, whose }: { judge: JudgeReport; whose: ReactNode }): ReactNode {
  return (
    <Section title="Gates" aside={whose}>
      <ul className="checklist">
        {judge.gates.map(({ gate, met, summary }) => (
          <li key={gate}>
            <MetIcon met={met} />
            <p className="sentence">{summary}</p>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Cut({ advice }: { advice: NonNullable<JudgeReport['cut']> }): ReactNode {
  const { current, suggested, improves, crossValidated, configLine } = advice;
  return (
    <Section title="Cut" aside={`now ${current}`}>
      {improves ? (
        <>
          <p>
            A cut of {suggested} fits these labels better. Cross-validated, it gives {percent(crossValidated.accuracy)} accuracy, kappa{' '}
            {kappaText(crossValidated.kappa)} and {count(crossValidated.falsePass, 'false pass', 'false passes')}. To use it, add this to the config file:
          </p>
          <pre className="words card">{configLine}</pre>
        </>
      ) : (
        <p>No other cut did better on cases that it was not fitted to.</p>
      )}
    </Section>
  );
}

function Groups({ noun, groups }: { noun: string; groups: GroupAgreement[] }): ReactNode {
  if (groups.length === 0) return null;
  const title = `By ${noun.toLowerCase()}`;
  return (
    <Section title={title} aside={groups.length > mostGroups && `the worst ${mostGroups} of ${groups.length}`}>
      <Table label={title} className="groups">
        <thead>
          <tr>
            <th scope="col">{noun}</th>
            <th scope="col">Agreed</th>
            <th scope="col">False passes</th>
          </tr>
        </thead>
        <tbody>
          {groups.slice(0, mostGroups).map(({ name, judged, truePass, trueFail, accuracy, falsePass }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                <span className="with-icon">
                  <Meter value={accuracy ?? 0} />
                  {truePass + trueFail} of {judged}
                </span>
              </td>
              <td>{falsePass}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
