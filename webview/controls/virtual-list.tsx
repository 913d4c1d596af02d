import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { useKeptScroll, useKeptState } from '../host/kept-state.js';

const rowHeight = 44;

interface VirtualListProps<Row> {
  id: string;
  label: string;
  rows: readonly Row[];
  selected: string | undefined;
  onSelect: (key: string) => void;
  /** Enter, or a double click. */
  onOpen?: (key: string) => void;
  /** A single click opens too. */
  openOnClick?: boolean;
  children: (row: Row) => ReactNode;
}

/** A list that draws only the rows in view, with the keys of VS Code's own lists. */
export function VirtualList<Row extends { key: string }>(props: VirtualListProps<Row>): ReactNode {
  const { id, label, rows, selected, onSelect, onOpen, openOnClick, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  useKeptScroll(id, scroller);
  const at = rows.findIndex((row) => row.key === selected);

  // A list that comes back keeps its scroll, wherever its selection is.
  const [revealed, setRevealed] = useKeptState<string | undefined>(`revealed ${id}`, undefined);
  useEffect(() => {
    if (at < 0 || revealed === selected) return;
    setRevealed(selected);
    virtualizer.scrollToIndex(at);
  }, [at, selected, revealed, setRevealed, virtualizer]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && selected) return onOpen?.(selected);
    const page = Math.max(1, Math.floor(event.currentTarget.clientHeight / rowHeight) - 1);
    const targets: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + page,
      PageUp: at - page,
      Home: 0,
      End: rows.length,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const row = rows[Math.max(0, Math.min(rows.length - 1, target))];
    if (row) onSelect(row.key);
  };

  const items = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      id={id}
      className="list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={items.some(({ index }) => index === at) ? `${id}-${at}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row = rows[index] as Row;
          return (
            <div
              key={row.key}
              id={`${id}-${index}`}
              className="row"
              role="option"
              aria-selected={index === at}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              style={{ top: start, height: rowHeight }}
              onClick={() => {
                onSelect(row.key);
                if (openOnClick) onOpen?.(row.key);
              }}
              onDoubleClick={() => onOpen?.(row.key)}
            >
              {children(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

interface RowProps {
  icon: ReactNode;
  title: string;
  description: string;
  trailing?: ReactNode;
}

/** The two lines of a list's row. */
export function RowContent({ icon, title, description, trailing }: RowProps): ReactNode {
  return (
    <>
      {icon}
      <span className="row-title" title={title}>
        {title}
      </span>
      <span className="row-trailing">{trailing}</span>
      <span className="row-description" title={description}>
        {description}
      </span>
    </>
  );
}
