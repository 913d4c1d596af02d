import type { ReactNode } from 'react';
import { gotThrough, type ProbeFinding, type ProbesView as Probes } from '../../src/records/report.js';
import { searchProbesFor } from '../../src/records/search.js';
import { Icon, OutcomeIcon } from '../controls/icon.js';
import { EmptyState } from '../controls/layout.js';
import { Split } from '../controls/split.js';
import { Button } from '../controls/toolkit.js';
import { RowContent, VirtualList } from '../controls/virtual-list.js';
import { moment } from '../format.js';
import { post, readOnly } from '../host/host.js';
import { useKeptState } from '../host/kept-state.js';
import { ProbePane } from './probe-pane.js';
import { SearchBox } from './search-box.js';

/** The replies that should have failed a rubric, and did not. */
export function ProbesView({ probes }: { probes: Probes }): ReactNode {
  const { at, summary, notices, findings } = probes;
  const [wanted, select] = useKeptState('probe', '');
  const [search, setSearch] = useKeptState('probe search', '');
  if (findings.length === 0) {
    return (
      <EmptyState icon="shield" title="No probe got through">
        {[`${moment(at)}: ${summary}`, ...notices].map((text) => (
          <p key={text}>{text}</p>
        ))}
      </EmptyState>
    );
  }
  const shown = findings.filter(searchProbesFor(search));
  const finding = shown.find(({ key }) => key === wanted) ?? shown[0];
  const side = (showPane: () => void): ReactNode => (
    <>
      <SearchBox list="probes" value={search} onInput={setSearch}>
        <p>{summary}</p>
      </SearchBox>
      {finding ? (
        <VirtualList
          id="probes"
          label="Probes"
          rows={shown}
          selected={finding.key}
          onSelect={select}
          onOpen={readOnly ? showPane : (key) => post({ type: 'goToProbe', key })}
          openOnClick={readOnly}
        >
          {(row) => <Row finding={row} />}
        </VirtualList>
      ) : (
        <EmptyState icon="filter" title="No probe matches">
          <Button onClick={() => setSearch('')}>Clear Search</Button>
        </EmptyState>
      )}
      <p className="side-foot muted" role="status">
        {shown.length < findings.length && `${shown.length} of ${findings.length} · `}Probed {moment(at)}
      </p>
    </>
  );
  return (
    <Split listName="probes" side={side}>
      {finding && <ProbePane finding={finding} shown={shown} probes={probes} />}
    </Split>
  );
}

function Row({ finding }: { finding: ProbeFinding }): ReactNode {
  const { name, reply, verdict, error } = finding;
  const icon = gotThrough(finding) ? (
    <Icon name="bug" tone="fail" label="Got through" />
  ) : error ? (
    <OutcomeIcon outcome="error" />
  ) : (
    <Icon name="info" tone="muted" label="The rubric only forbids" />
  );
  const what = !verdict ? 'Could not judge' : error ? 'Earlier, passed' : 'Passed';
  return <RowContent icon={icon} title={name} description={`${what} ${reply}`} />;
}
