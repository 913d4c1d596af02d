import type { ReactNode } from 'react';
import type { Trial } from '../../src/records/report.js';
import { replayText } from '../../src/records/votes.js';
import { VoteGrid } from '../judged/vote-grid.js';

/** What other judges made of a result's material. */
export function TrialSection({ trial: { judge, verdict } }: { trial: Trial }): ReactNode {
  const notes = [judge, replayText(verdict.votes), "the test's verdict is unchanged"];
  return (
    <div className="card" role="group" aria-label="Trial">
      <VoteGrid verdict={verdict} title="Trial" />
      <p className="muted">{notes.filter(Boolean).join(' · ')}</p>
    </div>
  );
}
