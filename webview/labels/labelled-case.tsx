import type { ReactNode } from 'react';
import { type DatasetCase, isByPerson } from '../../src/records/dataset.js';
import type { Images } from '../../src/records/report.js';
import { Toggle } from '../controls/buttons.js';
import { Icon, OutcomeWord } from '../controls/icon.js';
import { Meter, Notice, Section } from '../controls/layout.js';
import { Note } from '../controls/note.js';
import { ScrollPane } from '../controls/scroll-pane.js';
import { Button } from '../controls/toolkit.js';
import { useKeys } from '../controls/use-keys.js';
import { useSession } from '../host/session.js';
import { Judged } from '../judged/judged.js';
import type { Labelling } from './use-labelling.js';

interface LabelledCaseProps {
  labelled: DatasetCase;
  images: Images | undefined;
  blind: boolean;
  /** The case that was labelled just before. */
  last: DatasetCase | undefined;
  labelling: Labelling;
}

/** One case, and the keys that label it. */
export function LabelledCase({ labelled, images, blind, last, labelling }: LabelledCaseProps): ReactNode {
  const { key, name, input, expected, reviewed, requirements = [], judgeReasoning } = labelled;
  const { trusted } = useSession();
  const { isReady, label, change, undo, note } = labelling;
  const hidden = blind && !isByPerson(labelled);
  // Prose is split by the judge, so only a list has items of its own to label.
  const items = Array.isArray(input.rubric) ? input.rubric : [];
  const setItem = (item: number, met: boolean | null): void => change({ requirement: { item, met } });
  const cycle = (item: number) => () =>
    setItem(item, requirements[item] === false ? null : requirements[item] !== true);
  const itemKeys = Object.fromEntries(items.slice(0, 9).map((_, item) => [item + 1, cycle(item)]));
  useKeys(trusted ? { p: () => label('pass'), f: () => label('fail'), ...itemKeys } : {});

  const itemLabel = (item: number): ReactNode =>
    item < items.length && (
      <div className="toggles">
        {[true, false].map((met) => (
          <Toggle
            key={String(met)}
            label={`Requirement ${item + 1}: ${met ? 'Met' : 'Not met'}`}
            pressed={requirements[item] === met}
            onClick={() => setItem(item, requirements[item] === met ? null : met)}
          >
            <Icon name={met ? 'check' : 'close'} />
            {met ? 'Met' : 'Not met'}
          </Toggle>
        ))}
        {item < 9 && (
          <kbd className="muted" aria-hidden>
            {item + 1}
          </kbd>
        )}
      </div>
    );

  return (
    <>
      <ScrollPane label="Case" subject={`${name} ${key}`}>
        <header className="subject">
          <div>
            <h2>{name}</h2>
            <p className="crumbs muted">
              {[labelled.source, !hidden && labelled.tags.join(', ')].map(
                (text, at) => text && <span key={at}>{text}</span>,
              )}
            </p>
          </div>
        </header>
        <Standing labelled={labelled} hidden={hidden} />
        {reviewed && expected === 'pass' && input.minScore === undefined && requirements.includes(false) && (
          <Notice tone="error">
            This case is labelled pass, but one of its requirements is labelled not met.
          </Notice>
        )}
        {/* A probe's note says what the judge did. */}
        <Note state={note} text={hidden && labelled.tags.includes('probe') ? undefined : labelled.note} />
        <Judged input={input} images={images} answer={undefined} extra={itemLabel} />
        {!hidden && judgeReasoning && (
          <Section title="The judge's reasons">
            <p className="words muted">{judgeReasoning}</p>
          </Section>
        )}
      </ScrollPane>
      <div className="bar foot actions" aria-busy={!isReady}>
        {trusted ? (
          <>
            <Button primary once icon="pass" shortcut="P" onClick={() => label('pass')}>
              Pass
            </Button>
            <Button primary once icon="error" shortcut="F" onClick={() => label('fail')}>
              Fail
            </Button>
            <Button shortcut="N" onClick={note.open}>
              Note
            </Button>
            <Button shortcut="U" onClick={undo}>
              Undo
            </Button>
          </>
        ) : (
          <p className="muted">Trust this workspace to label.</p>
        )}
        <p className="last muted" role="status">
          {last?.reviewed &&
            `Labelled ${last.expected}${last.judgeSaid ? (last.judgeSaid === last.expected ? ', as the judge did' : `; the judge said ${last.judgeSaid}`) : ''}: ${last.name}`}
        </p>
      </div>
    </>
  );
}

function Standing({
  labelled: { expected, reviewed, modelLabelled, judgeSaid, certainty },
  hidden,
}: {
  labelled: DatasetCase;
  hidden: boolean;
}): ReactNode {
  if (hidden) {
    return (
      <div className="summary">
        <span className="with-icon muted">
          <Icon name="eye-closed" />
          The judge's answer and the drafted label are hidden until you give yours.
        </span>
      </div>
    );
  }
  return (
    <div className="summary">
      <span className="with-icon">
        Label{' '}
        <strong>
          <OutcomeWord outcome={expected} />
        </strong>
        <span className="tag">{modelLabelled ? 'model-labelled' : reviewed ? 'reviewed' : 'unreviewed'}</span>
      </span>
      {judgeSaid && (
        <span className="with-icon">
          Judge said{' '}
          <strong>
            <OutcomeWord outcome={judgeSaid} />
          </strong>
        </span>
      )}
      {certainty !== undefined && (
        <span className="with-icon muted" title="How far the verdict was from going the other way">
          Certainty <Meter value={certainty} /> {certainty.toFixed(2)}
        </span>
      )}
    </div>
  );
}
