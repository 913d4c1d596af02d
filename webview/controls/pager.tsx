import type { ReactNode } from 'react';
import { IconButton } from './buttons.js';
import { useKeys } from './use-keys.js';

interface PagerProps {
  noun: string;
  /** From 0. */
  at: number;
  total: number;
  onTurn: (index: number) => void;
}

/** Walks through a queue, with the left and right arrow keys too. */
export function Pager({ noun, at, total, onTurn }: PagerProps): ReactNode {
  const previous = (): void => onTurn(Math.max(0, at - 1));
  const next = (): void => onTurn(Math.min(total - 1, at + 1));
  useKeys({ arrowleft: previous, arrowright: next });
  return (
    <div className="pager">
      <IconButton icon="chevron-left" label="Previous (Left Arrow)" disabled={at === 0} onClick={previous} />
      <IconButton
        icon="chevron-right"
        label="Next (Right Arrow)"
        disabled={at === total - 1}
        onClick={next}
      />
      <span role="status">
        {noun} {at + 1} of {total}
      </span>
    </div>
  );
}
