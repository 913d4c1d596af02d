import type { ReactNode } from 'react';
import { Icon } from './icon.js';

interface ActionProps {
  label: string;
  onClick: () => void;
}

/** Reads as a link, but navigates nowhere, so no text can become an address. */
export function LinkButton({ label, onClick }: ActionProps): ReactNode {
  return (
    <button type="button" className="link" onClick={onClick}>
      {label}
    </button>
  );
}

export function IconButton({
  icon,
  label,
  disabled,
  onClick,
}: ActionProps & { icon: string; disabled?: boolean }): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

interface ToggleProps {
  pressed: boolean;
  onClick: () => void;
  children: ReactNode;
  label?: string;
}

/** Looks like the find widget's options. */
export function Toggle({ pressed, label, onClick, children }: ToggleProps): ReactNode {
  return (
    <button
      type="button"
      className="toggle"
      aria-pressed={pressed}
      aria-label={label}
      title={label}
      onClick={onClick}
    >
      {children}
    </button>
  );
}
