import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { checkInput } from '../../engine/input/check-input.js';
import { imageUriOf, splitImageUri } from '../../engine/input/image.js';
import type { CaseDraft, DatasetCase, TextEdit } from '../../records/dataset.js';
import { imageFields, type RecordedInput } from '../../records/input.js';
import { digest } from '../../store/digest.js';
import { replaceUserFile } from '../../store/replace-file.js';
import { materialKey, withoutJudge } from '../material-key.js';
import { type DatasetText, invalidAt } from './case-tree.js';
import { changeCase, type ChangeEdits } from './change-case.js';
import { appendCases, applyTextEdits } from './edit.js';
import { labelFieldsOf } from './label-fields.js';
import { type NamedCase, namedCases } from './named-cases.js';
import { readableCases, targetOf } from './read.js';

/**
 * The edits that add the drafts that the dataset lacks, up to `most`. It changes no case that is there.
 * The drafts' images, whose paths are relative to `root`, are copied into a folder beside the dataset.
 */
export function addCases(
  source: DatasetText,
  drafts: readonly CaseDraft[],
  root: string,
  most: number = Infinity,
): { edits: TextEdit[]; added: number } {
  const held = heldIn(source);
  const fresh: CaseDraft[] = [];
  for (const draft of drafts) {
    if (fresh.length >= most) break;
    const id = idOf(materialKey(checkInput(draft.input, root)), draft.input);
    const material = materialOf(id);
    // What only the cache remembers has no source, and its threshold is not known.
    const isKnown = held.ids.has(id) || (draft.source === undefined && held.materials.has(material));
    if (isKnown || held.edited.has(material)) continue;
    fresh.push(newCase(source, id, draft, root));
    held.ids.add(id);
    held.materials.add(material);
  }
  return { edits: appendCases(source, fresh), added: fresh.length };
}

/** A person's label on what a test judged: a change to the case with this material and threshold, or else a new case. */
export function labelMaterial(source: DatasetText, draft: CaseDraft, root: string): ChangeEdits {
  const id = idOf(materialKey(checkInput(draft.input, root)), draft.input);
  const held = heldIn(source);
  const same = held.cases.find(({ key, input }) => idOf(key, input) === id);
  if (same) return changeCase(source, same.ref, { expected: draft.expected });
  const edited = held.edited.get(materialOf(id));
  if (edited)
    throw invalidAt(
      source,
      edited.node,
      'this response is already a case, which was edited since. Label it there.',
    );
  const { name, expected, ...rest } = draft;
  const edits = appendCases(source, [newCase(source, id, { name, expected, reviewed: true, ...rest }, root)]);
  const after = { ...source, text: applyTextEdits(source.text, edits) };
  const { ref, node } = namedCases(after).at(-1) as NamedCase;
  return { edits, changed: { ref, after: labelFieldsOf(after, node) } };
}

/** It is made from the material, so that two branches give one response the same id. */
function idOf(key: string, { minScore = 100 }: RecordedInput): string {
  return key.slice(0, 12) + (minScore === 100 ? '' : `-${minScore}`);
}

function materialOf(id: string): string {
  return id.replace(/-.*/, '');
}

interface Held {
  cases: DatasetCase[];
  /** Those that are written, and those that the cases would get. */
  ids: Set<string>;
  materials: Set<string>;
  /** Material of which only the id is left, as after a redaction, which adding it again would defeat. */
  edited: Map<string, NamedCase>;
}

function heldIn(source: DatasetText): Held {
  const { cases, mistakes } = readableCases(source);
  // A list with no case in it that can be read may be no dataset at all.
  if (cases.length === 0 && mistakes[0]) throw mistakes[0];
  const ids = new Set(cases.map(({ key, input }) => idOf(key, input)));
  const materials = new Set([...ids].map(materialOf));
  const edited = new Map<string, NamedCase>();
  for (const named of namedCases(source)) {
    const { id } = Object(named.value) as { id?: unknown };
    if (typeof id !== 'string') continue;
    ids.add(id);
    if (!materials.has(materialOf(id))) edited.set(materialOf(id), named);
  }
  return { cases, ids, materials, edited };
}

function newCase({ file }: DatasetText, id: string, draft: CaseDraft, root: string): CaseDraft {
  return { id, ...draft, input: withImagesBeside(file, withoutJudge(draft.input), root) };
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
