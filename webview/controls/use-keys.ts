import { useEffect, useEffectEvent } from 'react';

/** Binds single keys, by lower-case `event.key`, anywhere on the page but in a field. */
export function useKeys(bindings: Record<string, (() => void) | undefined>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const inField = event
      .composedPath()
      .some((target) => target instanceof Element && target.matches('input, textarea, [role=combobox]'));
    if (inField || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = bindings[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // A key held down may walk through cases, but must not label them unseen.
    if (!event.repeat || event.key.startsWith('Arrow')) action();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
