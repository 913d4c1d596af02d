import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { checkInput } from '../../engine/input/check-input.js';
import { imageUriOf, splitImageUri } from '../../engine/input/image.js';
import type { CaseDraft, DatasetCase, TextEdit } from '../../records/dataset.js';
import { imageFields, type RecordedInput } from '../../records/input.js';
import { digest } from '../../store/digest.js';
import { replaceUserFile } from '../../store/replace-file.js';
import { materialKey, withoutJudge } from '../material-key.js';
import type { DatasetText } from './case-tree.js';
import { appendCases, changeCase } from './edit.js';
import { parseDataset, targetOf } from './read.js';

/**
 * The edits that add the drafts whose material the dataset lacks, up to `most`. It changes no case that is there.
 * The drafts' images, whose paths are relative to `root`, are copied into a folder beside the dataset.
 */
export function addCases(
  source: DatasetText,
  drafts: readonly CaseDraft[],
  root: string,
  most: number = Infinity,
): { edits: TextEdit[]; added: number } {
  const known = new Set(casesOf(source).map(({ key }) => key));
  const fresh: CaseDraft[] = [];
  for (const draft of drafts) {
    if (fresh.length >= most) break;
    const key = materialKey(checkInput(draft.input, root));
    if (!known.has(key))
      fresh.push({ ...draft, input: withImagesBeside(source.file, withoutJudge(draft.input), root) });
    known.add(key);
  }
  return { edits: appendCases(source, fresh), added: fresh.length };
}

/** The edits that record a person's label: on the case with this material and threshold, or else on a new one. */
export function labelMaterial(source: DatasetText, { input, ...draft }: CaseDraft, root: string): TextEdit[] {
  const key = materialKey(checkInput(input, root));
  const same = casesOf(source).find(
    (other) => other.key === key && (other.input.minScore ?? 100) === (input.minScore ?? 100),
  );
  if (same)
    return changeCase(source, same.index, {
      expected: draft.expected,
      note: draft.note,
      requirements: draft.requirements,
    });
  const reviewed = draft.judgeSaid && true;
  return appendCases(source, [
    { ...draft, reviewed, input: withImagesBeside(source.file, withoutJudge(input), root) },
  ]);
}

function casesOf({ text, file }: DatasetText): DatasetCase[] {
  return text.trim() === '' ? [] : parseDataset(text, file).cases;
}

function withImagesBeside(dataset: string, input: RecordedInput, root: string): RecordedInput {
  const file = targetOf(dataset);
  const moved = { ...input };
  for (const field of imageFields) {
    const image = input[field];
    if (image === undefined) continue;
    const { mediaType, base64 } = splitImageUri(imageUriOf(image, field, root));
    moved[field] = `${parse(file).name}-images/${digest(base64)}.${mediaType.slice('image/'.length)}`;
    const path = join(dirname(file), moved[field]);
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path)) replaceUserFile(path, Buffer.from(base64, 'base64'));
  }
  return moved;
}
