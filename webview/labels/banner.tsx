import type { ReactNode } from 'react';
import { LinkButton } from '../controls/buttons.js';
import { Notice } from '../controls/layout.js';

interface BannerProps {
  tone: 'pass' | 'error';
  action: string;
  onClick: () => void;
  children: ReactNode;
}

/** A notice above the case on show, with what to do about it. */
export function Banner({ tone, action, onClick, children }: BannerProps): ReactNode {
  return (
    <div className="banner">
      <Notice tone={tone}>
        <span className="words">{children}</span> <LinkButton label={action} onClick={onClick} />
      </Notice>
    </div>
  );
}
