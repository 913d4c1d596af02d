import type { CalibrationProgress } from '../../records/calibration.js';
import type { Progress } from '../actions/actions.js';
import { inertText } from '../actions/inert-text.js';

/** Moves a notice's bar as cases are judged. */
export function reportTo(progress: Progress): (state: CalibrationProgress) => void {
  let shown = 0;
  return ({ judge, done, total, errors }) => {
    const message = `${done} of ${total}${errors > 0 ? `, ${errors} errored` : ''} · ${judge}`;
    progress.report({ message: inertText(message), increment: (100 * (done - shown)) / total });
    shown = done;
  };
}
