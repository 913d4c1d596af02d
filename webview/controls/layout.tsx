import type { ReactNode } from 'react';
import { Icon, type Tone } from './icon.js';

interface SectionProps {
  title: string;
  /** Shown dimmed after the title. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, aside, children }: SectionProps): ReactNode {
  return (
    <section className="section">
      <div className="section-head">
        <h3>{title}</h3>
        {aside && <span className="muted">{aside}</span>}
      </div>
      {children}
    </section>
  );
}

/** Says why there is nothing here, and what to do next. */
export function EmptyState({
  icon,
  title,
  children,
}: {
  icon: string;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Spinner({ label }: { label: string }): ReactNode {
  return (
    <div className="spinner muted" role="status">
      <Icon name="loading codicon-modifier-spin" />
      {label}
    </div>
  );
}

const noticeIcons = { pass: 'pass', fail: 'error', error: 'warning', muted: 'info' };

export function Notice({ tone = 'muted', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div className="notice" data-tone={tone}>
      <Icon name={noticeIcons[tone]} tone={tone} />
      <div>{children}</div>
    </div>
  );
}

/** Named values. A row whose value is absent is left out. */
export function Facts({ rows }: { rows: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {rows
        .filter(([, value]) => value !== undefined && value !== false)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** A wide table scrolls by itself, and by keyboard. */
export function Table({
  label,
  className,
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="table-scroll" tabIndex={0} role="group" aria-label={label}>
      <table className={className} aria-label={label}>
        {children}
      </table>
    </div>
  );
}

/** A share from 0 to 1 as a bar, with a tick at the line that it is held to. */
export function Meter({ value, line, tone }: { value: number; line?: number; tone?: Tone }): ReactNode {
  return (
    <span className="meter" data-tone={tone} aria-hidden>
      <span className="meter-fill" style={{ width: `${value * 100}%` }} />
      {line !== undefined && <span className="meter-line" style={{ left: `${line * 100}%` }} />}
    </span>
  );
}
