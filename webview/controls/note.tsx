import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { Icon } from './icon.js';

/** A note's field, as its page keeps it. */
export interface NoteState {
  editing: boolean;
  open: () => void;
  /** Takes what has been typed so far. */
  draft: (text: string) => void;
  /** Without a text, nothing is saved. */
  close: (text?: string) => void;
}

interface NoteProps {
  state: NoteState;
  text: string | undefined;
}

/** A case's note. Enter or leaving the field saves it, and Escape does not. */
export function Note({ state, text = '' }: NoteProps): ReactNode {
  if (state.editing) return <NoteField state={state} text={text} />;
  return (
    text !== '' && (
      <p className="note">
        <Icon name="note" label="Note" />
        <span className="words">{text}</span>
      </p>
    )
  );
}

function NoteField({ state, text = '' }: NoteProps): ReactNode {
  // The saved note can change while the field is open, and an untouched field must not write the old one back.
  const [typed, setTyped] = useState<string>();
  const isClosed = useRef(false);
  const close = (note: string | undefined): void => {
    if (!isClosed.current) state.close(note === text ? undefined : note);
    isClosed.current = true;
  };
  const save = (): void => close(typed?.trim());
  // A field that is taken off the page gets no blur.
  const onRemoved = useEffectEvent(save);
  useEffect(() => () => onRemoved(), []);

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const key = event.key.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && !event.altKey && (key === 'z' || key === 'y')) {
      // VS Code would take these keys for the dataset's text. Nothing newer reaches a field's own history.
      event.stopPropagation();
      event.preventDefault();
      document.execCommand(key === 'y' || event.shiftKey ? 'redo' : 'undo');
    }
    if (event.nativeEvent.isComposing || !(key === 'escape' || (key === 'enter' && !event.shiftKey))) return;
    if (key === 'escape') close(undefined);
    event.preventDefault();
    event.currentTarget.closest<HTMLElement>('.pane')?.focus();
  };
  return (
    <textarea
      autoFocus
      aria-label="Note"
      placeholder="Why this label? Enter saves, Escape cancels."
      rows={2}
      value={typed ?? text}
      onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
      onChange={({ target: { value } }) => {
        setTyped(value);
        state.draft(value.trim());
      }}
      onKeyDown={onKeyDown}
      onBlur={save}
    />
  );
}
