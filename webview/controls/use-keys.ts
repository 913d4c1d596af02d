import { useEffect, useEffectEvent } from 'react';

/** Binds single keys, by lower-case `event.key` or as `ctrl+z`, anywhere on the page but in a field. */
export function useKeys(bindings: Record<string, (() => void) | undefined>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const inField = event
      .composedPath()
      .some((target) => target instanceof Element && target.matches('input, textarea, [role=combobox]'));
    if (inField || event.defaultPrevented || event.altKey) return;
    const chord = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? 'shift+' : ''}` : '';
    const action = bindings[chord + event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // VS Code listens on the window, and would act on the key too.
    event.stopPropagation();
    // A key held down may walk through cases, but must not label them unseen.
    if (!event.repeat || event.key.startsWith('Arrow')) action();
  });
  useEffect(() => {
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);
}
