import { type ReactNode, useEffect, useState } from 'react';
import type { CaseResult, JudgeReport } from '../../src/records/calibration.js';
import type { Label } from '../../src/records/dataset.js';
import { type LabelChange, type RunCase, runCaseKey } from '../../src/records/messages.js';
import type { CaseDetail } from '../../src/records/report.js';
import { count, percent } from '../../src/records/wording.js';
import { LinkButton } from '../controls/buttons.js';
import { Icon, OutcomeWord } from '../controls/icon.js';
import { EmptyState, Notice } from '../controls/layout.js';
import { Note, useNote } from '../controls/note.js';
import { Pager } from '../controls/pager.js';
import { ScrollPane } from '../controls/scroll-pane.js';
import { Button } from '../controls/toolkit.js';
import { useKeys } from '../controls/use-keys.js';
import { kappaText } from '../format.js';
import { post, readOnly, useHostMessage } from '../host/host.js';
import { useKeptState } from '../host/kept-state.js';
import { useSession } from '../host/session.js';
import { Judged } from '../judged/judged.js';
import { VoteGrid } from '../judged/vote-grid.js';
import { caseId, cells } from './cells.js';
import { GapNotice, gapOf, GapState, nameIn } from './coverage.js';
import type { ShownRun } from './run-gate.js';

/** The cases of one cell, one at a time: is the judge wrong, or the label? */
export function CaseReview({ runKey, report, judge, focus, setFocus }: ShownRun): ReactNode {
  // A case that a flip or a re-judge moves out of the cell stays in the queue, so that it can be seen and put back.
  const [touched, setTouched] = useKeptState<Record<string, Label>>('touched', {});
  const slotOf = (result: CaseResult): string =>
    `${report.at} ${focus.judge} ${focus.cell} ${caseId(result)}`;
  const { title, one, holds } = cells[focus.cell];
  const queue = judge.results.filter((result) => holds(result) || slotOf(result) in touched);
  const at = Math.max(
    0,
    queue.findIndex((result) => caseId(result) === focus.case),
  );
  const result = queue[at];
  const turnTo = (index: number): void => {
    const next = queue[index];
    if (next) setFocus({ ...focus, case: caseId(next) });
  };

  const gap = gapOf(report, judge);
  const name = nameIn(report, judge.judge);
  if (!result && gap) return <GapState gap={gap} />;
  if (!result) {
    return (
      <EmptyState icon="search" title={`No ${title.toLowerCase()}`}>
        <p>
          {name} judged {count(judge.judged, 'case')}, of which {judge.falsePass + judge.trueFail} are
          labelled fail.{' '}
          {focus.cell === 'falsePass' &&
            judge.moreFailsNeeded > 0 &&
            `Label ${count(judge.moreFailsNeeded, 'more bad response')} to bound its false-pass rate under 5%.`}
        </p>
      </EmptyState>
    );
  }
  return (
    <>
      <div className="bar">
        <Pager noun={one} at={at} total={queue.length} onTurn={turnTo} />
        {judge.judged > 0 && <LiveFigures name={name} judge={judge} />}
      </div>
      {gap && (
        <div className="banner">
          <GapNotice gap={gap} />
        </div>
      )}
      <ReviewedCase
        target={{
          run: runKey,
          judge: focus.judge,
          dataset: result.dataset,
          index: result.index,
          material: result.key,
        }}
        result={result}
        file={report.datasets[result.dataset] ?? ''}
        firstLabel={touched[slotOf(result)]}
        onTouch={() => setTouched({ [slotOf(result)]: result.expected, ...touched })}
        onDone={() => turnTo(at + 1)}
      />
    </>
  );
}

function LiveFigures({ name, judge }: { name: string; judge: JudgeReport }): ReactNode {
  return (
    <p className="bar-end figures" role="status">
      <span className="muted" title={judge.judge}>
        {name}
      </span>
      <span>
        Accuracy <strong>{percent(judge.accuracy)}</strong>
      </span>
      <span>
        Kappa <strong>{kappaText(judge.kappa)}</strong>
      </span>
      <span>
        False passes <strong>{judge.falsePass}</strong>
      </span>
    </p>
  );
}

interface ReviewedCaseProps {
  target: RunCase;
  result: CaseResult;
  file: string;
  /** The label that the case had when it was first acted on here. */
  firstLabel: Label | undefined;
  onTouch: () => void;
  onDone: () => void;
}

function ReviewedCase({ target, result, file, firstLabel, onTouch, onDone }: ReviewedCaseProps): ReactNode {
  const { trusted, busy } = useSession();
  const [loaded, setLoaded] = useState<{ key: string; detail: CaseDetail }>();
  const key = runCaseKey(target);
  useHostMessage('case', (message) => message.key === key && setLoaded(message));
  const detail = loaded?.key === key ? loaded.detail : undefined;
  useEffect(() => post({ type: 'loadCase', target }), [key, result]);
  const note = useNote();

  const { expected, actual, letThrough = [] } = result;
  const other = expected === 'pass' ? 'fail' : 'pass';
  const disagrees = actual === other;
  const judging = busy.includes(key);
  const change = (change: LabelChange): void => post({ type: 'changeRunCase', target, change });
  // Nothing is decided about a case that is not on show yet.
  const decide = (label: Label) => () => {
    if (!detail) return;
    onTouch();
    change({ expected: label });
    onDone();
  };
  const rejudge = (): void => {
    if (judging) return;
    onTouch();
    post({ type: 'rejudgeCase', target });
  };
  const openNote = (): void => detail && note.open();
  useKeys(trusted ? { k: decide(expected), f: decide(other), n: openNote, r: rejudge } : {});
  const { labelled, images, verdict, error } = detail ?? {};
  const place = `${file}:${result.line}`;

  return (
    <>
      <ScrollPane label="Case" subject={key}>
        <header className="subject">
          <div>
            <h2>{result.name}</h2>
            <p className="crumbs muted">
              <span>
                {readOnly ? (
                  place
                ) : (
                  <LinkButton label={place} onClick={() => post({ type: 'goToCase', target })} />
                )}
              </span>
              {labelled && labelled.tags.length > 0 && <span>{labelled.tags.join(', ')}</span>}
            </p>
          </div>
        </header>
        <div className="summary">
          <span className="with-icon">
            Label{' '}
            <strong>
              <OutcomeWord outcome={expected} />
            </strong>
            {firstLabel && <span className="tag">{firstLabel === expected ? 'kept' : 'flipped'}</span>}
          </span>
          <span className="with-icon">
            Judge{' '}
            <strong>
              <OutcomeWord outcome={actual} />
            </strong>
            {verdict && <span className="muted">score {verdict.score}</span>}
          </span>
        </div>
        {error && (
          <Notice tone="error">
            <p className="words">{error.message}</p>
          </Notice>
        )}
        <Note key={key} state={note} text={labelled?.note} onSave={(note) => change({ note })} />
        {labelled && (
          <Judged
            input={labelled.input}
            images={images}
            answer={verdict}
            extra={(item) =>
              letThrough.includes(item) && (
                <p className="with-icon let-through">
                  <Icon name="warning" tone="fail" />
                  {labelled.requirements?.[item] === false
                    ? 'Let through: this is labelled unmet'
                    : letThrough.length > 1
                      ? 'May have let it through'
                      : 'Most likely let it through'}
                </p>
              )
            }
          />
        )}
        {verdict && verdict.votes.length > 1 && <VoteGrid verdict={verdict} />}
      </ScrollPane>
      {trusted && (
        <div className="bar foot actions">
          <Button primary shortcut="K" onClick={decide(expected)}>
            {disagrees ? 'Judge Is Wrong: Keep' : 'Keep Label'}
          </Button>
          <Button shortcut="F" title={`Label it ${other}`} onClick={decide(other)}>
            Label Was Wrong: Flip
          </Button>
          <Button shortcut="N" onClick={openNote}>
            Note
          </Button>
          <Button shortcut="R" disabled={judging} onClick={rejudge}>
            {judging ? 'Judging…' : 'Re-judge'}
          </Button>
        </div>
      )}
    </>
  );
}
