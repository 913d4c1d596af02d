import type { ReactNode } from 'react';
import { type Criterion, placeOfEvidence } from '../../src/records/verdict.js';
import { Icon, MetIcon } from '../controls/icon.js';
import { Meter } from '../controls/layout.js';

interface ChecklistProps {
  criteria: readonly Criterion[];
  /** What a direct judge's probabilities were held to. */
  cut: number | undefined;
  onActive: (item: number | undefined) => void;
  /** What a view has to add under an item, such as the person's own label. */
  extra?: (item: number) => ReactNode;
}

/** Each requirement with the judge's answer and its evidence. */
export function Checklist({ criteria, cut, onActive, extra }: ChecklistProps): ReactNode {
  return (
    <ol className="checklist" onMouseLeave={() => onActive(undefined)} onBlur={() => onActive(undefined)}>
      {criteria.map((criterion, item) => (
        <li key={item} onMouseEnter={() => onActive(item)} onFocus={() => onActive(item)}>
          <MetIcon {...criterion} />
          <span className="number">{item + 1}</span>
          <div className="item">
            <p className="words requirement" dir="auto">
              {criterion.criterion}
            </p>
            <Evidence criterion={criterion} cut={cut} item={item} />
            {extra?.(item)}
          </div>
        </li>
      ))}
    </ol>
  );
}

/** Why the judge answered as it did. */
function Evidence({
  criterion,
  cut,
  item,
}: {
  criterion: Criterion;
  cut: number | undefined;
  item: number;
}): ReactNode {
  const { met, why, explanation, probability, quote, noClaim } = criterion;
  const isDirect = probability !== undefined && !noClaim;
  const words = isDirect ? explanation : why;
  const showInMaterial = (): void =>
    document.querySelector(`mark[data-items~="${item}"]`)?.scrollIntoView({ block: 'center' });
  return (
    <>
      {words && (
        <p className="words muted" dir="auto">
          {words}
        </p>
      )}
      {isDirect && (
        <p className="odds muted">
          <Meter value={probability} line={cut} tone={met ? 'pass' : 'fail'} />
          P(yes) {probability.toFixed(2)}
          {cut !== undefined && ` · cut ${cut}`}
        </p>
      )}
      {quote?.found && (
        <button type="button" className="quote" title="Show in the material" onClick={showInMaterial}>
          {probability !== undefined && 'Closest sentence: '}
          <q>{quote.text}</q>
        </button>
      )}
      {quote?.found === false && (
        <p className="quote missing">
          <q>{quote.text}</q>
          <span className="with-icon">
            <Icon name="warning" tone="error" />
            Quote not found in the {placeOfEvidence(criterion)}
          </span>
        </p>
      )}
    </>
  );
}
