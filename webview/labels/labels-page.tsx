import { type ReactNode, useMemo, useState } from 'react';
import { type CaseRef, findCase, followCase } from '../../src/records/case-ref.js';
import { type DatasetCase, isByPerson } from '../../src/records/dataset.js';
import type { HostMessage } from '../../src/records/messages.js';
import { count } from '../../src/records/wording.js';
import { IconButton } from '../controls/buttons.js';
import { EmptyState, Meter, Spinner } from '../controls/layout.js';
import { Pager } from '../controls/pager.js';
import { Button, Checkbox, Dropdown } from '../controls/toolkit.js';
import { useKeys } from '../controls/use-keys.js';
import { post, useHostMessage } from '../host/host.js';
import { useKeptState } from '../host/kept-state.js';
import { Banner } from './banner.js';
import { LabelledCase } from './labelled-case.js';
import { nextAfter, type Order, orders, queueOf } from './queue.js';
import { useImages } from './use-images.js';
import { useLabelling } from './use-labelling.js';
import { useShownCase } from './use-shown-case.js';

type DatasetMessage = Extract<HostMessage, { type: 'dataset' }>;

const isOpen = (labelled: DatasetCase): boolean => !isByPerson(labelled);

/** "Review Labels": a dataset's cases, one at a time, by key. */
export function LabelsPage(): ReactNode {
  const [dataset, setDataset] = useState<DatasetMessage>();
  useHostMessage('dataset', setDataset);
  return dataset ? <Review {...dataset} /> : <Spinner label="Reading the dataset…" />;
}

function Review({ title, cases, problems, blind: wasBlind }: DatasetMessage): ReactNode {
  const [order, setOrder] = useKeptState<Order>('order', 'certainty');
  const [seed, setSeed] = useKeptState('seed', 1);
  const [place, setPlace] = useKeptState<CaseRef | undefined>('case', undefined);
  const [blind, setBlind] = useState(wasBlind);
  const [last, setLast] = useState<{ ref: CaseRef; wasOpen: boolean }>();
  const chooseBlind = (chosen: boolean): void => {
    setBlind(chosen);
    post({ type: 'setBlind', blind: chosen });
  };
  useKeys({ b: () => chooseBlind(!blind) });

  const queue = useMemo(() => queueOf(cases, order, seed), [cases, order, seed]);
  const current = useShownCase(queue, {
    id: place,
    setId: setPlace,
    idOf: ({ ref }) => ref,
    find: (ref) => followCase(queue, ref),
    first: queue.find(isOpen) ?? queue[0],
  });
  const images = useImages(current?.shown);
  // By the time that a label is on disk, the case no longer tells.
  const [wasOpen, setWasOpen] = useState(false);
  const labelling = useLabelling({
    target: { ref: current?.shown.ref ?? '' },
    isShown: current?.isGone === false && images !== undefined,
    onLabelled(ref, mayTurn) {
      setLast({ ref, wasOpen });
      if (mayTurn && current)
        setPlace(nextAfter(queue, current.at, (one) => wasOpen && isOpen(one))?.ref ?? ref);
    },
    onUndone(ref, mayTurn) {
      setLast(undefined);
      if (mayTurn) setPlace(ref);
    },
  });

  if (!current || (queue.length === 0 && !labelling.note.editing)) return <NoCases problem={problems[0]} />;
  const { shown, at, isGone } = current;
  const done = queue.filter(isByPerson).length;
  const byModel = queue.filter(({ modelLabelled }) => modelLabelled).length;
  const reorder = (next: Order): void => {
    setOrder(next);
    setSeed(Math.floor(Math.random() * 2 ** 31));
    setPlace(undefined);
    document.querySelector<HTMLElement>('.pane')?.focus();
  };

  return (
    <>
      <header className="bar">
        <h1 className="visually-hidden">Review the labels of {title}</h1>
        <Pager noun="Case" at={at} total={queue.length} onTurn={(index) => setPlace(queue[index]?.ref)} />
        <span className="with-icon muted" role="status">
          <Meter value={done / Math.max(queue.length, 1)} />
          {done} of {queue.length} reviewed{byModel > 0 && ` · ${byModel} model-labelled`}
        </span>
        <div className="bar-end options">
          <Dropdown label="Order" options={orders} value={order} onChange={reorder} />
          <span title="Hides the judge's answer until you have given yours (B)">
            <Checkbox checked={blind} onChange={chooseBlind}>
              Blind
            </Checkbox>
          </span>
          <IconButton
            icon="go-to-file"
            label="Open as Text"
            onClick={() => post({ type: 'openText', line: shown.line })}
          />
        </div>
      </header>
      <main>
        {problems[0] !== undefined && (
          <Banner tone="error" action="Open as Text" onClick={() => openAt(problems[0])}>
            {queue.length > 0 && `${count(problems.length, 'case is', 'cases are')} left out. `}
            {problems[0]}
          </Banner>
        )}
        {isGone && queue.length > 0 && (
          <Banner tone="error" action="Go on" onClick={() => setPlace(queue[at]?.ref)}>
            This case is gone from the file, or was edited there.
          </Banner>
        )}
        {last?.wasOpen && done === queue.length && problems.length === 0 && (
          <Banner
            tone="pass"
            action="Calibrate a judge on them"
            onClick={() => post({ type: 'run', action: 'calibrate' })}
          >
            Every case is reviewed.
          </Banner>
        )}
        <LabelledCase
          labelled={shown}
          images={images}
          blind={blind}
          last={last && findCase(cases, last.ref)}
          labelling={{
            ...labelling,
            label(expected) {
              if (labelling.isReady) setWasOpen(isOpen(shown));
              labelling.label(expected);
            },
          }}
        />
      </main>
    </>
  );
}

function openAt(problem: string = ''): void {
  post({ type: 'openText', line: Number(/:(\d+): /.exec(problem)?.[1] ?? 1) });
}

function NoCases({ problem }: { problem: string | undefined }): ReactNode {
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
          <p>The file is left as it is. Review goes on as soon as it is fixed and saved.</p>
          <Button primary onClick={() => openAt(problem)}>
            Open as Text
          </Button>
        </EmptyState>
      )}
    </main>
  );
}
