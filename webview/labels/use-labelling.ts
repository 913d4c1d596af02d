import { useEffect, useState } from 'react';
import { type CaseRef, followCase } from '../../src/records/case-ref.js';
import type { CaseChange, Label } from '../../src/records/dataset.js';
import type { CaseTarget } from '../../src/records/messages.js';
import type { NoteState } from '../controls/note.js';
import { useKeys } from '../controls/use-keys.js';
import { post, useHostMessage } from '../host/host.js';
import { useSession } from '../host/session.js';

/** Nobody has read a case sooner, so a key or a click within this time was meant for the one before. */
const leastShownMs = 250;

interface LabellingOptions {
  /** Its `ref` is blank while the page has no case. */
  target: CaseTarget;
  /** Whether the case is in the file, and its material on the screen. */
  isShown: boolean;
  /** Each is called once the disk has it. `mayTurn` is false if the person has since gone on to something else. */
  onLabelled: (ref: CaseRef, mayTurn: boolean) => void;
  onUndone: (ref: CaseRef, mayTurn: boolean) => void;
}

export interface Labelling {
  /** Until then, `label` and `change` do nothing. */
  isReady: boolean;
  /** A label or an undo is on its way to the disk. */
  isWriting: boolean;
  label: (expected: Label) => void;
  change: (change: CaseChange) => void;
  undo: () => void;
  note: NoteState;
}

/** Labels, notes and undo for the case on screen, with the keys N, U and Ctrl+Z. No case is labelled unseen. */
export function useLabelling({ target, isShown, onLabelled, onUndone }: LabellingOptions): Labelling {
  const { trusted } = useSession();
  const [awaited, setAwaited] = useState<{ serial: string; isUndo: boolean; from: CaseRef }[]>([]);
  const note = useNote(target);
  const isSeen = useHasLasted(isShown ? target.ref : undefined);
  const isWriting = awaited.length > 0;
  const isReady = trusted && isSeen && !isWriting;

  const expectAnswer = (isUndo: boolean): string => {
    const serial = newSerial();
    setAwaited((others) => [...others, { serial, isUndo, from: target.ref }]);
    return serial;
  };
  useHostMessage('settled', ({ serial, ref }) => {
    const request = awaited.find((one) => one.serial === serial);
    setAwaited((all) => all.filter((one) => one.serial !== serial));
    if (!request || ref === undefined) return;
    const mayTurn = !note.editing && request === awaited.at(-1) && request.from === target.ref;
    (request.isUndo ? onUndone : onLabelled)(ref, mayTurn);
  });
  const undo = (): void => post({ type: 'undo', serial: expectAnswer(true) });
  useKeys(trusted && target.ref ? { n: note.open, u: undo, 'ctrl+z': undo } : {});
  return {
    isReady,
    isWriting,
    label(expected) {
      if (isReady) post({ type: 'changeCase', serial: expectAnswer(false), target, change: { expected } });
    },
    change(change) {
      if (isReady) post({ type: 'changeCase', serial: newSerial(), target, change });
    },
    undo,
    note,
  };
}

/** A page that was hidden starts anew, and must not take an answer to the one before it for its own. */
function newSerial(): string {
  return Math.random().toString(36);
}

function useHasLasted(subject: string | undefined): boolean {
  const [lasted, setLasted] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setLasted(subject), leastShownMs);
    return () => {
      clearTimeout(timer);
      setLasted(undefined);
    };
  }, [subject]);
  return subject !== undefined && lasted === subject;
}

/** A note belongs to the case on which it was begun, whatever the page shows by the time that it ends. */
function useNote(shown: CaseTarget): NoteState {
  const [begunOn, setBegunOn] = useState<CaseTarget>();
  const isElsewhere =
    begunOn &&
    (begunOn.run !== shown.run || begunOn.dataset !== shown.dataset || !followCase([shown], begunOn.ref));
  const target = isElsewhere ? begunOn : shown;
  return {
    editing: begunOn !== undefined,
    open: () => setBegunOn(shown),
    draft: (note) => post({ type: 'draftNote', draft: { target, note } }),
    close(note) {
      post(
        note === undefined
          ? { type: 'draftNote' }
          : { type: 'changeCase', serial: newSerial(), target, change: { note } },
      );
      setBegunOn(undefined);
    },
  };
}
