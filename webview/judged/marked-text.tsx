import type { ReactNode } from 'react';
import { type Mark, segmentsOf } from './marks.js';

interface MarkedTextProps {
  text: string;
  marks: readonly Mark[] | undefined;
  /** The checklist item under the pointer or the focus, whose marks alone are shown. */
  active: number | undefined;
}

/** Users' and models' words, as plain text, with the judge's quotes highlighted. */
export function MarkedText({ text, marks = [], active }: MarkedTextProps): ReactNode {
  if (text.trim() === '') return <span className="muted">(empty)</span>;
  return segmentsOf(text, marks).map((segment, index) => {
    if (segment.marks.length === 0) return segment.text;
    const lit = segment.marks.filter(({ item }) => active === undefined || item === active);
    return (
      <mark
        key={index}
        data-tone={lit.length === 0 ? 'muted' : lit.every(({ met }) => met) ? 'pass' : 'fail'}
        data-items={segment.marks.map(({ item }) => item).join(' ')}
        data-numbers={segment.ending.map((item) => item + 1).join(',') || undefined}
      >
        {segment.text}
      </mark>
    );
  });
}
