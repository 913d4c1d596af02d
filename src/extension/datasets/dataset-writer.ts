import pLimit from 'p-limit';
import type { Changed } from '../../calibration/dataset/change-case.js';
import type { LabelOperation } from '../../calibration/dataset/label-operation.js';
import type { CaseDraft, TextEdit } from '../../records/dataset.js';
import { JudgeError, messageOf } from '../../records/errors.js';
import type { inWorker } from '../worker/in-worker.js';

/** A dataset's text, open with unsaved edits. */
export interface UnsavedText {
  /** The file's text as of which it has every label. It is not known of edits that came back with the window. */
  base?: string;
  edit(editsOf: (text: string) => Promise<TextEdit[]>): Promise<void>;
}

/**
 * Every write of the editor to a dataset. It goes to the disk, as the command line's does, and then into any unsaved
 * text, so that neither saving nor discarding that text loses it. Calls take effect in their order.
 */
export class DatasetWriter {
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly run: typeof inWorker,
    private readonly unsavedAt: (file: string) => UnsavedText | undefined,
    private readonly onWritten?: (file: string) => void,
  ) {}

  /** Resolves once it is on disk, to what undoes it, or to nothing if the case already said so. */
  label(file: string, operation: LabelOperation): Promise<Changed | undefined> {
    const editsOf = async (text: string): Promise<TextEdit[]> =>
      (await this.run('labelEdits', { text, file }, operation)).edits;
    return this.write(file, () => this.run('labelInFile', file, operation), editsOf);
  }

  /** Resolves to how many of the drafts were new. */
  add(file: string, drafts: CaseDraft[], root: string): Promise<number> {
    const onlyParse = (text: string): Promise<TextEdit[]> =>
      this.run('labelsIn', { text, file }).then(() => []);
    return this.write(file, () => this.run('addCasesToFile', file, drafts, root), onlyParse);
  }

  /** Gives unsaved text the labels and cases that have reached the disk from elsewhere. */
  catchUp(file: string): Promise<void> {
    return this.inTurn(() => this.carryOver(file));
  }

  private write<Outcome>(
    file: string,
    onDisk: () => Promise<Outcome>,
    inUnsaved: (text: string) => Promise<TextEdit[]>,
  ): Promise<Outcome> {
    return this.inTurn(async () => {
      // What the unsaved text cannot take would be shown as done, and then erased by a save.
      try {
        await this.carryOver(file);
        await this.unsavedAt(file)?.edit((text) => inUnsaved(text).then(() => []));
      } catch (cause) {
        const message = `Save or revert your edits to this dataset, and try again. ${messageOf(cause)}`;
        throw new JudgeError('INVALID_DATASET', message, { cause });
      }
      const outcome = await onDisk();
      this.onWritten?.(file);
      // If typing has just got in the way, it is done all the same, and the next `catchUp` brings it.
      const later = (): void => undefined;
      await this.unsavedAt(file)?.edit(inUnsaved).catch(later);
      await this.carryOver(file).catch(later);
      return outcome;
    });
  }

  private async carryOver(file: string): Promise<void> {
    const unsaved = this.unsavedAt(file);
    if (!unsaved) return;
    const onDisk = await this.run('textOnDisk', file);
    // A file that is deleted, or is halfway through being saved, has no news.
    if (onDisk.trim() === '') return;
    await unsaved.edit((text) => this.run('carryOver', { text, file }, unsaved.base ?? onDisk, onDisk));
    unsaved.base = onDisk;
  }
}
