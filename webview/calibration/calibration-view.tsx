import type { ReactNode } from 'react';
import type { CalibrationReport, GroupAgreement, JudgeReport } from '../../src/records/calibration.js';
import { count, percent } from '../../src/records/wording.js';
import { MetIcon } from '../controls/icon.js';
import { Meter, Notice, Section, Table } from '../controls/layout.js';
import { ScrollPane } from '../controls/scroll-pane.js';
import { Button } from '../controls/toolkit.js';
import { kappaText, moment } from '../format.js';
import { post, readOnly } from '../host/host.js';
import { CaseList } from './case-list.js';
import { ConfusionMatrix } from './confusion-matrix.js';
import { GapNotice, gapOf, nameIn } from './coverage.js';
import { JudgesTable } from './judges-table.js';
import type { ShownRun } from './run-gate.js';
import { ThresholdCurve } from './threshold-curve.js';

const statusTones = { met: 'pass', failed: 'fail', unmeasured: 'error' } as const;
/** The worst come first, and a dataset can word every requirement differently. */
const mostGroups = 12;

/** Whether a judge can be trusted: its figures, and the cases behind them. */
export function CalibrationView(props: ShownRun & { onReview: () => void }): ReactNode {
  const { title, report, judge, focus, setFocus, picker } = props;
  const gap = gapOf(report, judge);
  const byPeople = report.cases - report.modelLabelled;
  return (
    <ScrollPane label="Calibration" subject={props.runKey}>
      <header className="subject">
        <div>
          <h2>{title}</h2>
          <p className="crumbs muted">
            {(byPeople > 0 || report.modelLabelled === 0) && <span>{count(byPeople, 'reviewed case')}</span>}
            {report.modelLabelled > 0 && <span>{count(report.modelLabelled, 'model-labelled case')}</span>}
            {report.unreviewed > 0 && <span>{report.unreviewed} unreviewed, in no figure</span>}
            <span>{moment(report.at)}</span>
          </p>
        </div>
        <div className="actions">
          {picker}
          {!readOnly && (
            <>
              <Button primary icon="dashboard" onClick={() => post({ type: 'run', action: 'calibrate' })}>
                Calibrate
              </Button>
              <Button onClick={() => post({ type: 'run', action: 'reviewLabels' })}>Review Labels</Button>
            </>
          )}
        </div>
      </header>
      <Status report={report} />
      {report.notices.map((notice) => (
        <Notice key={notice}>{notice}</Notice>
      ))}
      <Section title="Judges">
        <JudgesTable
          report={report}
          selected={focus.judge}
          onSelect={(judge) => setFocus({ ...focus, judge, case: undefined })}
        />
        {report.comparisons.map(({ summary, judges }) => (
          <p key={judges.join()}>{withShortNames(report, summary, judges)}</p>
        ))}
      </Section>
      {gap && <GapNotice gap={gap} />}
      {judge.judged > 0 ? (
        <JudgeFigures {...props} />
      ) : (
        judge.errors > 0 && <CaseList {...props} focus={{ ...focus, cell: 'errors' }} />
      )}
    </ScrollPane>
  );
}

function JudgeFigures(props: ShownRun & { onReview: () => void }): ReactNode {
  const { report, judge, focus, setFocus } = props;
  return (
    <div className="columns">
      <Section title="Confusion matrix" aside={report.reports.length > 1 && nameIn(report, judge.judge)}>
        <ConfusionMatrix
          judge={judge}
          selected={focus.cell}
          onSelect={(cell) => setFocus({ ...focus, cell, case: undefined })}
        />
        <p className="muted">
          {judge.chance.summary}
          {judge.moreFailsNeeded > 0 &&
            ` To bound the false-pass rate under 5%, it would have to catch ${count(judge.moreFailsNeeded, 'more failed case')}.`}
        </p>
      </Section>
      <CaseList {...props} />
      {judge.thresholds.length > 0 && (
        <Section title="Thresholds" aside="from the votes already cast">
          <ThresholdCurve thresholds={judge.thresholds} />
        </Section>
      )}
      {judge.cut && <Cut advice={judge.cut} />}
      <Groups noun="Tag" groups={judge.tags} />
      <Groups noun="Requirement" groups={judge.requirements?.each ?? []} />
    </div>
  );
}

/** One name can stand inside the other, as `a/x` does in `hub/a/x`, so both are replaced in one pass. */
function withShortNames(report: CalibrationReport, text: string, judges: readonly string[]): string {
  const [longer = '', shorter = ''] = judges.toSorted((a, b) => b.length - a.length);
  return text
    .split(longer)
    .map((piece) => piece.replaceAll(shorter, () => nameIn(report, shorter)))
    .join(nameIn(report, longer));
}

/** How the run came out, with every judge's gates. A plain, whole measurement needs no word. */
function Status({ report }: { report: CalibrationReport }): ReactNode {
  const { status, summary, scope, reports } = report;
  const gated = reports.some(({ gates }) => gates.length > 0);
  const plain = status === 'met' && !gated;
  if (plain && !scope.limit && !scope.shard) return null;
  return (
    <Notice tone={plain ? 'muted' : statusTones[status]}>
      <strong>{summary}</strong>
      {gated && (
        <ul className="gates" aria-label="Gates">
          {reports.flatMap(({ judge, gates }) =>
            gates.map(({ gate, met, summary }) => (
              <li key={`${judge} ${gate}`}>
                <MetIcon met={met} />
                <p className="sentence">
                  {summary} {reports.length > 1 && <span className="muted">for {nameIn(report, judge)}</span>}
                </p>
              </li>
            )),
          )}
        </ul>
      )}
    </Notice>
  );
}

function Cut({ advice }: { advice: NonNullable<JudgeReport['cut']> }): ReactNode {
  const { current, suggested, improves, crossValidated, configLine } = advice;
  return (
    <Section title="Cut" aside={`now ${current}`}>
      {improves ? (
        <>
          <p>
            A cut of {suggested} fits these labels better. Cross-validated, it gives{' '}
            {percent(crossValidated.accuracy)} accuracy, kappa {kappaText(crossValidated.kappa)} and{' '}
            {count(crossValidated.falsePass, 'false pass', 'false passes')}. To use it, add this to the config
            file:
          </p>
          <pre className="words card">{configLine}</pre>
        </>
      ) : (
        <p>
          A requirement is met when this judge's probability of yes is above its cut. No other cut did better
          on cases that it was not fitted to.
        </p>
      )}
    </Section>
  );
}

function Groups({ noun, groups }: { noun: string; groups: GroupAgreement[] }): ReactNode {
  if (groups.length === 0) return null;
  const title = `By ${noun.toLowerCase()}`;
  return (
    <Section
      title={title}
      aside={groups.length > mostGroups && `the worst ${mostGroups} of ${groups.length}`}
    >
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
