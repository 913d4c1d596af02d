import { type ReactNode, useRef } from 'react';
import { useKeptScroll } from '../host/kept-state.js';

interface ScrollPaneProps {
  /** Names the pane, and so its kept scroll. */
  label: string;
  /** What it shows. Something else starts at the top. */
  subject?: string;
  children: ReactNode;
}

export function ScrollPane({ label, subject, children }: ScrollPaneProps): ReactNode {
  const pane = useRef<HTMLDivElement>(null);
  useKeptScroll(label, pane, subject);
  return (
    <div ref={pane} className="pane" role="region" aria-label={label} tabIndex={0}>
      <div className="pane-content">{children}</div>
    </div>
  );
}
