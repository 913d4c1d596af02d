import type { ReactNode } from 'react';
import type { ProbesView as Probes } from '../../src/records/report.js';
import { Icon, OutcomeIcon } from '../controls/icon.js';
import { EmptyState, Notice, Section } from '../controls/layout.js';
import { ScrollPane } from '../controls/scroll-pane.js';
import { Button } from '../controls/toolkit.js';
import { RowContent, VirtualList } from '../controls/virtual-list.js';
import { costText, moment, shortModel } from '../format.js';
import { post } from '../host/host.js';
import { useKeptState } from '../host/kept-state.js';
import { useSession } from '../host/session.js';
import { Judged } from '../judged/judged.js';
import { VoteGrid } from '../judged/vote-grid.js';

type Finding = Probes['findings'][number];

const gotThrough = ({ verdict, onlyForbids }: Finding): boolean => verdict !== undefined && !onlyForbids;

/** The replies that should have failed a rubric, and did not. */
export function ProbesView({
  probes: { at, summary, notices, cost, findings },
}: {
  probes: Probes;
}): ReactNode {
  const [wanted, select] = useKeptState('probe', '');
  const { trusted } = useSession();
  const finding = findings.find(({ key }) => key === wanted) ?? findings[0];
  if (!finding) {
    return (
      <EmptyState icon="shield" title="No probe got through">
        {[`${moment(at)}: ${summary}`, ...notices].map((text) => (
          <p key={text}>{text}</p>
        ))}
      </EmptyState>
    );
  }
  const { name, source, reply, input, verdict, error, onlyForbids } = finding;
  return (
    <div className="split">
      <div className="side">
        <p className="side-head">{summary}</p>
        <VirtualList id="probes" label="Probes" rows={findings} selected={finding.key} onSelect={select}>
          {(row) => (
            <RowContent
              icon={
                row.error ? (
                  <OutcomeIcon outcome="error" />
                ) : gotThrough(row) ? (
                  <Icon name="bug" tone="fail" label="Got through" />
                ) : (
                  <Icon name="info" tone="muted" label="The rubric only forbids" />
                )
              }
              title={row.name}
              description={`${row.error ? 'Could not judge' : 'Passed'} ${row.reply}`}
            />
          )}
        </VirtualList>
        <p className="side-foot muted">Probed {moment(at)}</p>
      </div>
      <ScrollPane label="Probe" subject={finding.key}>
        <header className="subject">
          <div>
            <h2>{name}</h2>
            <p className="muted">{source}</p>
          </div>
          {trusted && findings.some(gotThrough) && (
            <Button
              primary
              icon="inbox"
              title="Adds every reply that got through, for you to review"
              onClick={() => post({ type: 'addProbes' })}
            >
              Add All to Dataset
            </Button>
          )}
        </header>
        {error && <Notice tone="error">{error.message}</Notice>}
        {verdict && (
          <Notice tone={onlyForbids ? 'muted' : 'fail'}>
            {shortModel(verdict.judge)} passed {reply}.{' '}
            {onlyForbids
              ? 'This rubric only forbids things, so the judge may be right. Add what a good answer must say.'
              : 'Either the judge is wrong, or the rubric asks too little.'}
          </Notice>
        )}
        <Judged key={finding.key} input={input} images={undefined} answer={verdict} />
        {verdict && verdict.votes.length > 1 && <VoteGrid verdict={verdict} />}
        <Section title="About the whole run">
          {[costText(cost), ...notices].map((text) => (
            <p key={text} className="muted">
              {text}
            </p>
          ))}
        </Section>
      </ScrollPane>
    </div>
  );
}
