import type { ReactNode } from 'react';
import { TextField } from '../controls/toolkit.js';
import { useKeys } from '../controls/use-keys.js';

interface SearchBoxProps {
  /** The id of the list that it narrows, which the down arrow leads to. */
  list: string;
  value: string;
  onInput: (value: string) => void;
  /** Filters. */
  children?: ReactNode;
}

/** The head of a list. */
export function SearchBox({ list, value, onInput, children }: SearchBoxProps): ReactNode {
  useKeys({ '/': () => document.getElementById('search')?.focus() });
  return (
    <div
      className="side-head"
      onKeyDown={({ key }) => key === 'ArrowDown' && document.getElementById(list)?.focus()}
    >
      <TextField
        id="search"
        icon="search"
        label={`Search ${list}`}
        placeholder={matchMedia('(hover: none)').matches ? 'Search' : 'Search (press /)'}
        value={value}
        onInput={onInput}
      />
      {children}
    </div>
  );
}
