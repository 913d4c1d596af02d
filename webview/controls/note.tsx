import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { Icon } from './icon.js';

interface NoteState {
  editing: boolean;
  open: () => void;
  close: () => void;
}

export function useNote(): NoteState {
  const [editing, setEditing] = useState(false);
  return { editing, open: () => setEditing(true), close: () => setEditing(false) };
}

interface NoteProps {
  state: NoteState;
  text: string | undefined;
  onSave: (text: string) => void;
}

/** A case's note. Enter or leaving the field saves it, and Escape does not. */
export function Note({ state, text = '', onSave }: NoteProps): ReactNode {
  // The saved note can change while the field is open, and an untouched field must not write the old one back.
  const typed = useRef(false);
  if (!state.editing) {
    return (
      text !== '' && (
        <p className="note">
          <Icon name="note" label="Note" />
          <span className="words">{text}</span>
        </p>
      )
    );
  }
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const cancelled = event.key === 'Escape';
    const entered = event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing;
    if (!cancelled && !entered) return;
    if (cancelled) typed.current = false;
    event.preventDefault();
    event.currentTarget.closest<HTMLElement>('.pane')?.focus();
  };
  return (
    <textarea
      autoFocus
      aria-label="Note"
      placeholder="Why this label? Enter saves, Escape cancels."
      rows={2}
      defaultValue={text}
      onFocus={({ target }) => {
        typed.current = false;
        target.setSelectionRange(text.length, text.length);
      }}
      onInput={() => (typed.current = true)}
      onKeyDown={onKeyDown}
      onBlur={({ target: { value } }) => {
        if (typed.current && value.trim() !== text) onSave(value.trim());
        state.close();
      }}
    />
  );
}
