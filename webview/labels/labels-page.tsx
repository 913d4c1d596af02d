import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { DatasetCase, Label } from '../../src/records/dataset.js';
import type { HostMessage } from '../../src/records/messages.js';
import { IconButton, LinkButton } from '../controls/buttons.js';
import { EmptyState, Meter, Notice, Spinner } from '../controls/layout.js';
import { Pager } from '../controls/pager.js';
import { Button, Checkbox, Dropdown } from '../controls/toolkit.js';
import { useKeys } from '../controls/use-keys.js';
import { post, useHostMessage } from '../host/host.js';
import { useKeptState } from '../host/kept-state.js';
import { LabelledCase } from './labelled-case.js';
import { changedCase, nextAfter, type Order, orders, queueOf } from './queue.js';

type DatasetMessage = Extract<HostMessage, { type: 'dataset' }>;
/** Lines can be added above a case while it is on show, so it is known by its material first. */
type Place = Pick<DatasetCase, 'index' | 'key'>;

/** "Review Labels": a dataset's cases, one at a time, by key. */
export function LabelsPage(): ReactNode {
  const [dataset, setDataset] = useState<DatasetMessage>();
  const [order, setOrder] = useKeptState<Order>('order', 'certainty');
  const [seed, setSeed] = useKeptState('seed', 1);
  const [blind, setBlind] = useKeptState('blind', false);
  const [place, setPlace] = useKeptState<Place | undefined>('place', undefined);
  const [last, setLast] = useState<DatasetCase>();
  // Keys can come faster than the document is edited.
  const awaited = useRef(new Set<number>());
  const turnTo = (labelled: Place | undefined): void =>
    setPlace(labelled && { index: labelled.index, key: labelled.key });

  useHostMessage('dataset', (message) => {
    const undone = message.undone ? changedCase(dataset?.cases ?? [], message.cases) : undefined;
    if (undone) {
      turnTo(undone);
      setLast(undefined);
    }
    for (const index of awaited.current)
      if (message.cases[index]?.reviewed !== false) awaited.current.delete(index);
    setDataset(message);
  });
  useKeys({ b: () => setBlind(!blind) });

  const queue = useMemo(() => queueOf(dataset?.cases ?? [], order, seed), [dataset, order, seed]);
  const sameMaterial = queue.filter(({ key }) => key === place?.key);
  const placed =
    [...sameMaterial.filter(({ index }) => index === place?.index), ...sameMaterial][0] ??
    dataset?.cases[place?.index ?? -1];
  const current = placed ?? queue.find(({ reviewed }) => !reviewed) ?? queue[0];
  useEffect(() => {
    if (current && !placed) turnTo(current);
  });

  if (!dataset) return <Spinner label="Reading the dataset…" />;
  if (!current) return <NoCases problem={dataset.problem} />;
  const at = queue.indexOf(current);
  const done = queue.filter(({ reviewed }) => reviewed).length;
  const label = (expected: Label): void => {
    post({
      type: 'changeCase',
      target: { index: current.index, material: current.key },
      change: { expected },
    });
    if (!current.reviewed) awaited.current.add(current.index);
    setLast(current);
    const isOpen = ({ reviewed, index }: DatasetCase): boolean =>
      !current.reviewed && !reviewed && !awaited.current.has(index);
    turnTo(nextAfter(queue, at, isOpen) ?? current);
  };
  const reorder = (next: Order): void => {
    setOrder(next);
    setSeed(Math.floor(Math.random() * 2 ** 31));
    turnTo(undefined);
    document.querySelector<HTMLElement>('.pane')?.focus();
  };

  return (
    <>
      <header className="bar">
        <h1 className="visually-hidden">Review the labels of {dataset.title}</h1>
        <Pager noun="Case" at={at} total={queue.length} onTurn={(index) => turnTo(queue[index])} />
        <span className="with-icon muted" role="status">
          <Meter value={done / queue.length} />
          {done} of {queue.length} reviewed
        </span>
        <div className="bar-end options">
          <Dropdown label="Order" options={orders} value={order} onChange={reorder} />
          <span title="Hides the judge's answer until you have given yours (B)">
            <Checkbox checked={blind} onChange={setBlind}>
              Blind
            </Checkbox>
          </span>
          <IconButton
            icon="go-to-file"
            label="Open as Text"
            onClick={() => post({ type: 'openText', line: current.line })}
          />
        </div>
      </header>
      <main>
        {last?.reviewed === false && done === queue.length && (
          <div className="banner">
            <Notice tone="pass">
              Every case is reviewed.{' '}
              <LinkButton
                label="Calibrate a judge on them"
                onClick={() => post({ type: 'run', action: 'calibrate' })}
              />
            </Notice>
          </div>
        )}
        <LabelledCase
          labelled={current}
          blind={blind}
          last={last && dataset.cases[last.index]}
          onLabel={label}
        />
      </main>
    </>
  );
}

function NoCases({ problem }: { problem: string | undefined }): ReactNode {
  const line = Number(/:(\d+): /.exec(problem ?? '')?.[1] ?? 1);
  return (
    <main>
      {problem === undefined ? (
        <EmptyState icon="inbox" title="This dataset has no cases">
          <p>Harvest drafts a case from everything that your tests have judged.</p>
          <Button primary onClick={() => post({ type: 'run', action: 'harvest' })}>
            Harvest
          </Button>
        </EmptyState>
      ) : (
        <EmptyState icon="warning" title="This dataset cannot be read">
          <p className="words">{problem}</p>
          <p>The file is left as it is. Review goes on as soon as it is fixed.</p>
          <Button primary onClick={() => post({ type: 'openText', line })}>
            Open as Text
          </Button>
        </EmptyState>
      )}
    </main>
  );
}
