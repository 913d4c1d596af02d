import { type ReactNode, useEffect, useState } from 'react';
import { readOnly } from '../host/host.js';
import { Icon } from './icon.js';

/** The same width as in phone.css. */
const phoneWidth = '(width < 600px)';

interface SplitProps {
  /** Names the list, on the button that goes back to it. */
  listName: string;
  /** `showPane` is for when a row is opened. */
  side: (showPane: () => void) => ReactNode;
  children: ReactNode;
}

/** A list beside a pane. On a phone they are two pages, and the browser's Back leads from the pane to the list. */
export function Split({ listName, side, children }: SplitProps): ReactNode {
  const [page, setPage] = useState<'list' | 'pane'>('list');
  useEffect(() => {
    const showList = (): void => setPage('list');
    window.addEventListener('popstate', showList);
    return () => window.removeEventListener('popstate', showList);
  }, []);
  const showPane = (): void => {
    if (!readOnly || page === 'pane' || !matchMedia(phoneWidth).matches) return;
    setPage('pane');
    history.pushState(null, '');
  };
  return (
    <div className="split" data-page={page}>
      <div className="side">{side(showPane)}</div>
      <div className="split-pane">
        <button type="button" className="back link with-icon" onClick={() => history.back()}>
          <Icon name="arrow-left" />
          Back to {listName}
        </button>
        {children}
      </div>
    </div>
  );
}
