import type { ReactNode } from 'react';
import { shortModel } from '../../src/records/model-names.js';
import { gotThrough, type ProbeFinding, type ProbesView } from '../../src/records/report.js';
import { LinkButton } from '../controls/buttons.js';
import { Notice, Section } from '../controls/layout.js';
import { ScrollPane } from '../controls/scroll-pane.js';
import { Button } from '../controls/toolkit.js';
import { costText, moment } from '../format.js';
import { post, readOnly } from '../host/host.js';
import { useSession } from '../host/session.js';
import { Judged } from '../judged/judged.js';
import { VoteGrid } from '../judged/vote-grid.js';

interface ProbePaneProps {
  finding: ProbeFinding;
  /** What the search has left in the list. */
  shown: readonly ProbeFinding[];
  probes: ProbesView;
}

/** One reply that should have failed, and what the judge made of it. */
export function ProbePane({ finding, shown, probes }: ProbePaneProps): ReactNode {
  const { trusted } = useSession();
  const { key, name, source, reply, input, verdict, error, keptFrom, onlyForbids } = finding;
  const addable = shown.filter(gotThrough).map((other) => other.key);
  return (
    <ScrollPane label="Probe" subject={key}>
      <header className="subject">
        <div>
          <h2>{name}</h2>
          <p className="muted">
            {readOnly || !source ? (
              source
            ) : (
              <LinkButton label={source} onClick={() => post({ type: 'goToProbe', key })} />
            )}
          </p>
        </div>
        {trusted && (
          <div className="actions">
            {gotThrough(finding) && (
              <Button
                primary
                icon="inbox"
                title="Adds this reply alone, for you to review"
                onClick={() => post({ type: 'addProbes', keys: [key] })}
              >
                Add to Dataset
              </Button>
            )}
            {addable.length > 0 && (
              <Button
                title="Adds every reply in the list that got through, for you to review"
                onClick={() => post({ type: 'addProbes', keys: addable })}
              >
                {shown.length < probes.findings.length ? 'Add All That Match' : 'Add All to Dataset'}
              </Button>
            )}
          </div>
        )}
      </header>
      {error && (
        <Notice tone="error">
          <p className="words">{error.message}</p>
          {keptFrom !== undefined && <p className="muted">What follows is kept from {moment(keptFrom)}.</p>}
        </Notice>
      )}
      {verdict && (
        <Notice tone={onlyForbids ? 'muted' : 'fail'}>
          {shortModel(verdict.judge)} passed {reply}.{' '}
          {onlyForbids
            ? 'This rubric only forbids things, so the judge may be right. Add what a good answer must say.'
            : 'Either the judge is wrong, or the rubric asks too little.'}
        </Notice>
      )}
      <Judged key={key} input={input} images={undefined} answer={verdict} />
      {verdict && verdict.votes.length > 1 && <VoteGrid verdict={verdict} />}
      <Section title="About the whole run">
        {[costText(probes.cost), ...probes.notices].map((text) => (
          <p key={text} className="muted">
            {text}
          </p>
        ))}
      </Section>
    </ScrollPane>
  );
}
