import { type ReactNode, useEffect, useState } from 'react';
import type { CaseResult, JudgeReport } from '../../src/records/calibration.js';
import type { Label } from '../../src/records/dataset.js';
import { type RunCase, runCaseKey } from '../../src/records/messages.js';
import type { CaseDetail } from '../../src/records/report.js';
import { count, percent } from '../../src/records/wording.js';
import { LinkButton } from '../controls/buttons.js';
import { Icon, OutcomeWord } from '../controls/icon.js';
import { EmptyState, Notice } from '../controls/layout.js';
import { Note } from '../controls/note.js';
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
import { Banner } from '../labels/banner.js';
import { useLabelling } from '../labels/use-labelling.js';
import { useShownCase } from '../labels/use-shown-case.js';
import { caseId, caseWithId, cells } from './cells.js';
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
  const show = (id: string | undefined): void => setFocus({ ...focus, case: id });
  const current = useShownCase(queue, {
    id: focus.case,
    setId: show,
    idOf: caseId,
    find: (id) => caseWithId(queue, id),
    first: queue[0],
  });
  const { shown, at = 0, isGone = false } = current ?? {};
  const result = queue.length > 0 ? shown : undefined;
  const turnTo = (index: number): void => {
    const next = queue[index];
    if (next) show(caseId(next));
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
      {isGone && (
        <Banner tone="error" action="Go on" onClick={() => show(queue[at] && caseId(queue[at]))}>
          This case is gone from this list: it was removed, edited or labelled elsewhere, or judged anew.
        </Banner>
      )}
      <ReviewedCase
        target={{
          run: runKey,
          judge: focus.judge,
          dataset: result.dataset,
          ref: result.ref,
        }}
        result={result}
        isGone={isGone}
        file={report.datasets[result.dataset] ?? ''}
        firstLabel={touched[slotOf(result)]}
        onTouch={() => setTouched({ [slotOf(result)]: result.expected, ...touched })}
        onDone={() => turnTo(at + 1)}
        onUndone={(ref) => turnTo(queue.findIndex((one) => one.ref === ref))}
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
  isGone: boolean;
  file: string;
  /** The label that the case had when it was first acted on here. */
  firstLabel: Label | undefined;
  onTouch: () => void;
  onDone: () => void;
  onUndone: (ref: string) => void;
}

function ReviewedCase(props: ReviewedCaseProps): ReactNode {
  const { target, result, isGone, file, firstLabel, onTouch, onDone, onUndone } = props;
  const { trusted, busy } = useSession();
  const [loaded, setLoaded] = useState<{ key: string; detail: CaseDetail }>();
  const key = runCaseKey(target);
  useHostMessage('case', (message) => message.key === key && setLoaded(message));
  const detail = loaded?.key === key ? loaded.detail : undefined;
  useEffect(() => post({ type: 'loadCase', target }), [key, result]);
  const { isReady, isWriting, label, undo, note } = useLabelling({
    target,
    isShown: detail !== undefined && !isGone,
    onLabelled: (_, mayTurn) => mayTurn && onDone(),
    onUndone: (ref, mayTurn) => mayTurn && onUndone(ref),
  });

  const { expected, actual, letThrough = [] } = result;
  const other = expected === 'pass' ? 'fail' : 'pass';
  const disagrees = actual === other;
  const judging = busy.includes(key);
  const decide = (given: Label) => () => {
    if (!isReady) return;
    onTouch();
    label(given);
  };
  const rejudge = (): void => {
    if (judging) return;
    onTouch();
    post({ type: 'rejudgeCase', target });
  };
  useKeys(trusted ? { k: decide(expected), f: decide(other), r: rejudge } : {});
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
            {firstLabel && !isWriting && (
              <span className="tag">{firstLabel === expected ? 'kept' : 'flipped'}</span>
            )}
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
        <Note state={note} text={labelled?.note} />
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
        <div className="bar foot actions" aria-busy={!isReady}>
          <Button primary once shortcut="K" onClick={decide(expected)}>
            {disagrees ? 'Judge Is Wrong: Keep' : 'Keep Label'}
          </Button>
          <Button once shortcut="F" title={`Label it ${other}`} onClick={decide(other)}>
            Label Was Wrong: Flip
          </Button>
          <Button shortcut="N" onClick={note.open}>
            Note
          </Button>
          <Button shortcut="U" onClick={undo}>
            Undo
          </Button>
          <Button shortcut="R" disabled={judging} onClick={rejudge}>
            {judging ? 'Judging…' : 'Re-judge'}
          </Button>
        </div>
      )}
    </>
  );
}
