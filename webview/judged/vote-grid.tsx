import type { ReactNode } from 'react';
import type { CaseVerdict } from '../../src/records/calibration.js';
import { shortModel } from '../../src/records/model-names.js';
import type { Vote } from '../../src/records/verdict.js';
import { isTie } from '../../src/records/votes.js';
import { Icon, MetIcon, OutcomeWord } from '../controls/icon.js';
import { Notice, Section, Table } from '../controls/layout.js';

/** Requirement × voter, which shows where a split panel disagrees. */
export function VoteGrid({ verdict, title = 'Votes' }: { verdict: CaseVerdict; title?: string }): ReactNode {
  const { votes, criteria, pass } = verdict;
  const models = votes.map(({ model }) => model);
  const manyModels = new Set(models).size > 1;
  const manySamples = votes.some(({ sample }) => sample > 0);
  const nameOf = ({ model, sample }: Vote): string =>
    manyModels
      ? `${shortModel(model, models)}${manySamples ? ` #${sample + 1}` : ''}`
      : `Sample ${sample + 1}`;
  const agreeing = votes.filter((vote) => vote.pass === pass).length;
  const outcome = isTie(verdict) ? 'passed, and a tie fails' : `agreed on ${pass ? 'pass' : 'fail'}`;
  // The cost says so where all were replayed.
  const someAreFresh = votes.some(({ cached, error }) => !cached && !error);

  return (
    <Section title={title} aside={`${agreeing}/${votes.length} ${outcome}`}>
      <Table label="Votes by requirement" className="vote-grid">
        <thead>
          <tr>
            <th scope="col">Requirement</th>
            {votes.map((vote, voter) => (
              <th key={voter} scope="col" title={vote.model}>
                {nameOf(vote)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {criteria.map(({ criterion, met }, item) => {
            const answers = votes.map((vote) => vote.criteria?.[item]);
            const split =
              answers.some((answer) => answer?.met) && answers.some((answer) => answer?.met === false);
            return (
              <tr key={item} data-split={split || undefined}>
                <th scope="row">
                  {criterion} {split && <span className="tag">split</span>}
                  {/* The checklist has one voter's reasons, so those of the others who differ are given here. */}
                  {votes.map((vote, voter) => {
                    const answer = answers[voter];
                    const dissents = answer?.met === !met && answer.probability === undefined;
                    return (
                      dissents && (
                        <p key={voter} className="dissent muted">
                          {nameOf(vote)}: {answer.why}
                        </p>
                      )
                    );
                  })}
                </th>
                {answers.map((answer, voter) => (
                  <td key={voter} title={answer?.why}>
                    <span className="with-icon">
                      {answer ? (
                        <MetIcon {...answer} />
                      ) : (
                        <Icon name="warning" tone="error" label="No answer" />
                      )}
                      {answer?.probability?.toFixed(2)}
                    </span>
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">Vote</th>
            {votes.map((vote, voter) => (
              <td key={voter}>
                <OutcomeWord outcome={vote.error ? 'error' : vote.pass ? 'pass' : 'fail'} />
                {vote.cached && someAreFresh && <p className="muted">replayed</p>}
              </td>
            ))}
          </tr>
        </tfoot>
      </Table>
      {votes.map(
        (vote, voter) =>
          vote.error && (
            <Notice key={voter} tone="error">
              {nameOf(vote)} could not answer: {vote.error.message}
            </Notice>
          ),
      )}
    </Section>
  );
}
