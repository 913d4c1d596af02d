import { type RefObject, useCallback, useLayoutEffect, useState } from 'react';
import { host } from './host.js';

// VS Code destroys a hidden page and hands this object to the next one.
const kept: Record<string, unknown> = { ...(host.getState() as object | undefined) };

function keep(name: string, value: unknown): void {
  kept[name] = value;
  host.setState(kept);
}

/** `useState` that survives a hidden tab, and a switch to another view. */
export function useKeptState<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (kept[name] as Value | undefined) ?? initial);
  const set = useCallback(
    (next: Value) => {
      keep(name, next);
      setValue(next);
    },
    [name],
  );
  return [value, set];
}

interface KeptScroll {
  subject?: string;
  top: number;
}

/** Keeps an element's scroll for as long as it shows one subject. */
export function useKeptScroll(name: string, ref: RefObject<HTMLElement | null>, subject?: string): void {
  const slot = `scroll ${name}`;
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const before = kept[slot] as KeptScroll | undefined;
    const top = before?.subject === subject ? (before?.top ?? 0) : 0;
    // The content arrives in batches, so the place may not exist yet.
    const growth = new ResizeObserver(() => {
      element.scrollTop = top;
      if (element.scrollTop >= top - 1) growth.disconnect();
    });
    element.scrollTop = top;
    if (element.scrollTop < top - 1) growth.observe(element.firstElementChild as Element);

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    element.addEventListener('scroll', () => keep(slot, { subject, top: element.scrollTop }), options);
    for (const gesture of ['wheel', 'pointerdown', 'keydown']) {
      element.addEventListener(gesture, () => growth.disconnect(), options);
    }
    return () => {
      growth.disconnect();
      listening.abort();
    };
  }, [slot, ref, subject]);
}
