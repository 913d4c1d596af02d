import type { ReactNode } from 'react';

interface IconProps {
  /** A codicon's name. */
  name: string;
  tone?: Tone;
  /** Without one, the icon is decoration. */
  label?: string;
  slot?: string;
}

export type Tone = 'pass' | 'fail' | 'error' | 'muted';

export function Icon({ name, tone, label, slot }: IconProps): ReactNode {
  const meaning = label ? { role: 'img', 'aria-label': label, title: label } : { 'aria-hidden': true };
  return <span className={`codicon codicon-${name}`} data-tone={tone} slot={slot} {...meaning} />;
}

const outcomes = {
  pass: { name: 'pass', label: 'Passed' },
  fail: { name: 'error', label: 'Failed' },
  error: { name: 'warning', label: 'Errored' },
};

/** The Test Explorer's icons. Their shapes differ too, so colour is never the only sign. */
export function OutcomeIcon({ outcome }: { outcome: keyof typeof outcomes }): ReactNode {
  return <Icon {...outcomes[outcome]} tone={outcome} />;
}

/** An outcome as an icon and a word. */
export function OutcomeWord({ outcome }: { outcome: keyof typeof outcomes }): ReactNode {
  return (
    <span className="with-icon">
      <Icon name={outcomes[outcome].name} tone={outcome} />
      {outcome}
    </span>
  );
}

export function MetIcon({ met, noClaim }: { met: boolean; noClaim?: boolean }): ReactNode {
  if (noClaim) return <Icon name="dash" tone="muted" label="Makes no claim" />;
  return met ? (
    <Icon name="check" tone="pass" label="Met" />
  ) : (
    <Icon name="close" tone="fail" label="Not met" />
  );
}
