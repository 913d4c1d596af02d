import { type ReactNode, useState } from 'react';
import { shortModel } from '../../src/records/model-names.js';
import type { ResultDetail, ResultRow } from '../../src/records/report.js';
import { type AssertionResult, inputOf, needsNoJudge } from '../../src/records/result.js';
import { scoresBehind } from '../../src/records/votes.js';
import { count, scoreText } from '../../src/records/wording.js';
import { LinkButton } from '../controls/buttons.js';
import { Icon, OutcomeIcon } from '../controls/icon.js';
import { Facts, Meter, Notice, Section } from '../controls/layout.js';
import { ScrollPane } from '../controls/scroll-pane.js';
import { Button } from '../controls/toolkit.js';
import { costText, dataText, moment } from '../format.js';
import { post, readOnly } from '../host/host.js';
import { useSession } from '../host/session.js';
import { Judged } from '../judged/judged.js';
import { VoteGrid } from '../judged/vote-grid.js';
import { TrialSection } from './trial-section.js';
import { type Selected, useDetail } from './use-results.js';

const outcomeWords = { pass: 'Passed', fail: 'Failed', error: 'Errored' };

/** Why an outcome may not be today's. */
const doubts = {
  gone: {
    word: 'Earlier run',
    why: 'Its test has not reached this assertion again: it is still running, stopped before it, or was renamed or removed.',
  },
  stale: {
    word: 'Stale',
    why: 'This assertion was edited after it was judged. Re-judge it, or run the test again.',
  },
};

/** Why one assertion did what it did. */
export function ResultPane({ row: wanted, isGone }: Selected): ReactNode {
  const loaded = useDetail(wanted);
  // A row can go before its detail has come.
  if (!loaded || (isGone && loaded.row.key !== wanted.key)) return null;
  const { row, detail } = loaded;
  const { result, images, trial } = detail;
  const { verdict, error } = result;
  const input = inputOf(result);
  const doubt = isGone ? doubts.gone : row.stale && !row.notRun ? doubts.stale : undefined;
  const place = `${row.file}:${row.line}`;

  return (
    <ScrollPane label="Result" subject={row.key}>
      <header className="subject">
        <div>
          <h2>{result.title.at(-1) ?? row.title}</h2>
          <p className="crumbs muted">
            {row.line > 0 && (
              <span>
                {readOnly || isGone ? (
                  place
                ) : (
                  <LinkButton label={place} onClick={() => post({ type: 'goToResult', key: row.key })} />
                )}
              </span>
            )}
            {result.title.length > 1 && <span>{result.title.slice(0, -1).join(' › ')}</span>}
            <span>
              {result.negated && 'not.'}
              {result.matcher}
            </span>
            {result.agent && <span>{result.agent.name}</span>}
          </p>
        </div>
        {!readOnly && !isGone && input && <Actions row={row} result={result} />}
      </header>
      <Summary row={row} result={result} doubt={doubt?.word} />
      {doubt && <Notice>{doubt.why}</Notice>}
      {result.notRun && <Notice>{error?.message}</Notice>}
      {result.check?.explanation && (
        <Notice tone="error">
          <p className="words">{result.check.explanation}</p>
        </Notice>
      )}
      {error && !result.notRun && (
        <Notice tone="error">
          <p className="words">{error.message}</p>
          <p className="muted">{error.code} · An error is neither a pass nor a fail, and is never cached.</p>
        </Notice>
      )}
      {result.negated && verdict && (
        <Notice>
          The judge {verdict.pass ? 'passed' : 'failed'} the response. Under <code>.not</code>, that{' '}
          {verdict.pass ? 'fails' : 'passes'} the assertion.
        </Notice>
      )}
      {trial && <TrialSection trial={trial} />}
      {input && <Judged key={`judged ${row.key}`} input={input} images={images} answer={verdict} />}
      {verdict && verdict.votes.length > 1 && <VoteGrid verdict={verdict} />}
      <Details key={row.key} detail={detail} />
    </ScrollPane>
  );
}

function Actions({
  row: { key },
  result: { verdict },
}: {
  row: ResultRow;
  result: AssertionResult;
}): ReactNode {
  const { trusted, busy } = useSession();
  const judging = busy.includes(key);
  const [said, other] = verdict?.pass ? (['pass', 'fail'] as const) : (['fail', 'pass'] as const);
  const label = (expected: 'pass' | 'fail') => () => post({ type: 'labelResult', key, expected });
  if (!trusted) return <p className="muted">Trust this workspace to re-judge and label.</p>;
  return (
    <div className="actions">
      <Button
        primary
        icon="refresh"
        disabled={judging}
        onClick={() => post({ type: 'rejudgeResult', key, trial: false })}
      >
        {judging ? 'Judging…' : 'Re-judge'}
      </Button>
      <Button
        disabled={judging}
        title="Try another model, samples or a jury. The test's verdict stays."
        onClick={() => post({ type: 'rejudgeResult', key, trial: true })}
      >
        Re-judge with…
      </Button>
      {verdict && (
        <>
          <Button icon="thumbsup" title={`Save to a dataset, labelled ${said}`} onClick={label(said)}>
            Judge Is Right
          </Button>
          <Button icon="thumbsdown" title={`Save to a dataset, labelled ${other}`} onClick={label(other)}>
            Judge Is Wrong
          </Button>
        </>
      )}
    </div>
  );
}

interface SummaryProps {
  row: ResultRow;
  result: AssertionResult;
  doubt: string | undefined;
}

function Summary({ row, result, doubt }: SummaryProps): ReactNode {
  const { verdict, previous, outcome } = result;
  const word = row.notRun ? 'Not run' : outcomeWords[outcome];
  const onScale = (score: number): string => scoreText(score, row.agent);
  const needed = verdict?.input.minScore;
  const scores = verdict && scoresBehind(verdict);
  return (
    <div className="summary">
      <strong className="with-icon">
        {doubt || row.notRun ? (
          <Icon name={doubt ? 'history' : 'circle-large-outline'} tone="muted" />
        ) : (
          <OutcomeIcon outcome={outcome} />
        )}
        {doubt ? `${doubt} (${word.toLowerCase()})` : word}
        {result.soft && <span className="tag">soft</span>}
      </strong>
      {verdict && (
        <span className="with-icon">
          Score {onScale(verdict.score)}
          <Meter
            value={verdict.score / 100}
            line={(needed ?? 100) / 100}
            tone={verdict.pass ? 'pass' : 'fail'}
          />
          <span className="muted">
            {scores && `median of ${scores.map(onScale).join(', ')} · `}
            {needed === undefined ? 'all must be met' : `needs ${onScale(needed)}`}
          </span>
        </span>
      )}
      {(row.changed || row.notRun) && previous && (
        <span className="with-icon">
          <Icon name="arrow-swap" />
          {outcomeWords[previous.outcome]} before
          {previous.score !== undefined && `, with ${onScale(previous.score)}`}
        </span>
      )}
      {verdict && (
        <span className="with-icon muted" title={verdict.judge}>
          <Icon name="law" />
          {shortModel(verdict.judge)}
        </span>
      )}
    </div>
  );
}

function Details({ detail: { result, prompts } }: { detail: ResultDetail }): ReactNode {
  const [open, setOpen] = useState(false);
  const { verdict, agent } = result;
  const gradings = [...new Set(verdict?.votes.flatMap(({ grading }) => grading ?? []))];
  const structured = verdict?.votes.find((vote) => vote.pass === verdict.pass)?.result;
  return (
    <Section title="Details">
      <Facts
        rows={[
          [
            'Context',
            agent &&
              !needsNoJudge(result) &&
              `messages: ${agent.context.messages} · tools: ${agent.context.tools}`,
          ],
          ['Result', structured !== undefined && <code className="words">{dataText(structured)}</code>],
          [
            'Judge',
            verdict &&
              [
                verdict.judge,
                agent?.appJudge && "the app's own model",
                gradings.length > 0 && `${gradings.join(' and ')} grading`,
              ]
                .filter(Boolean)
                .join(' · '),
          ],
          [
            'Cost',
            verdict &&
              (verdict.cost.calls === 0 && verdict.votes.length > 0
                ? 'Replayed from the cache, with no call'
                : costText(verdict.cost)),
          ],
          ['Ran', [moment(result.at), result.runner, result.variant].filter(Boolean).join(' · ')],
          ['Re-judged', result.rejudgedAt !== undefined && moment(result.rejudgedAt)],
        ]}
      />
      {prompts.length > 0 && (
        <details onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>
            <Icon name={open ? 'chevron-down' : 'chevron-right'} />
            Exact prompt{' '}
            <span className="muted">
              {count(prompts.length, 'call')}
              {verdict && verdict.votes.length > 1 && ' of the first vote'}
            </span>
          </summary>
          {open &&
            prompts.map((prompt, index) => (
              <pre key={index} className="words card">
                {prompt}
              </pre>
            ))}
        </details>
      )}
    </Section>
  );
}
