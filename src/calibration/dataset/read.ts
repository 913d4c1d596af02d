import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { diffChars } from 'diff';
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import { checkCaseInput } from '../../engine/input/check-input.js';
import { type GivenExchange, readExchangeFields } from '../../engine/input/exchange-fields.js';
import { lineAt } from '../../project/json-text.js';
import { readTextFile } from '../../project/text-file.js';
import { type Dataset, type DatasetCase, labelOf, type Span } from '../../records/dataset.js';
import { JudgeError, messageOf } from '../../records/errors.js';
import { imageFields, type RecordedInput, recordedInputSchema } from '../../records/input.js';
import { describeIssues } from '../../records/issues.js';
import { judgeFields, materialKey } from '../material-key.js';
import { count } from '../../records/wording.js';
import { caseListOf, type DatasetText, fieldsOf, invalidAt } from './case-tree.js';
import { type NamedCase, namedCases } from './named-cases.js';
import { isModelLabelled, isReviewed, writtenCaseSchema } from './written-case.js';

const inputFields: string[] = recordedInputSchema.omit({ unreadable: true }).keyof().options;
const materialFields = inputFields.filter((field) => !judgeFields.some((other) => other === field));

interface Reading extends DatasetText {
  /** For each remark, the lines that it applies to. */
  remarks: Map<string, number[]>;
}

/** Reads a dataset file. A mistake in it is an error with its file and line. */
export function loadDataset(file: string): Dataset {
  const path = resolve(file);
  if (!existsSync(path)) {
    throw new JudgeError(
      'INVALID_DATASET',
      `There is no dataset at ${path}. Name one, draft one with "judge-lens calibrate --harvest <file>", or run "judge-lens init".`,
    );
  }
  return parseDataset(readTextFile(path, 'INVALID_DATASET'), path);
}

/** A dataset's text, which is blank if there is no such file. */
export function textOnDisk(file: string): string {
  return existsSync(file) ? readTextFile(file, 'INVALID_DATASET') : '';
}

/** Reads a dataset from text, such as an unsaved document. `file` says what its images are relative to. */
export function parseDataset(text: string, file: string): Dataset {
  // Blank text takes new cases, but is no dataset to measure.
  if (text.trim() === '') caseListOf({ text, file: targetOf(file) });
  const { mistakes, ...dataset } = readableCases({ text, file });
  if (mistakes[0]) throw mistakes[0];
  return dataset;
}

/** For labelling, which one case's mistake need not hold up: the cases that can be read, and why the others cannot. */
export function readableCases({ text, file }: DatasetText): Dataset & { mistakes: JudgeError[] } {
  const reading: Reading = { text, file: targetOf(file), remarks: new Map() };
  const mistakes: JudgeError[] = [];
  let last = { line: 1, offset: 0 };
  const cases = namedCases(reading).flatMap((named, index) => {
    const { offset } = named.node;
    last = { line: last.line + lineAt(text.slice(last.offset), offset - last.offset) - 1, offset };
    try {
      return readCase(reading, named, index, last.line);
    } catch (error) {
      if (!(error instanceof JudgeError)) throw error;
      mistakes.push(error);
      return [];
    }
  });
  const notices = [...reading.remarks].map(
    ([remark, lines]) => `${remark} (${count(lines.length, 'case')}, first at ${reading.file}:${lines[0]}).`,
  );
  return { file: reading.file, cases, notices, mistakes };
}

/**
 * Through a link it is still one dataset, with its images beside the real file.
 * A linked folder keeps its name, which is the one that the project and the editor know.
 */
export function targetOf(file: string): string {
  return existsSync(file) && lstatSync(file).isSymbolicLink() ? realpathSync(file) : resolve(file);
}

function readCase(
  reading: Reading,
  { ref, node, value }: NamedCase,
  index: number,
  line: number,
): DatasetCase {
  const fields = fieldsOf(reading, node);
  const parsed = writtenCaseSchema.safeParse(value);
  if (!parsed.success) {
    const culprit = findNodeAtLocation(node, parsed.error.issues[0]?.path as string[]) ?? node;
    throw invalidAt(reading, culprit, `case ${index + 1}: ${describeIssues(parsed.error)}.`);
  }
  const { id, name, expected, requirements, tags, judgeSaid, note, judgeReasoning, certainty, source } =
    parsed.data;
  const remark = (text: string): void => {
    const lines = reading.remarks.get(text) ?? [];
    reading.remarks.set(text, lines);
    lines.push(line);
  };
  for (const field of materialFields) {
    if (fields.has(field)) remark(`"${field}" is ignored, because it stands outside "input"`);
  }
  const { input, key } = readInput(reading, fields.get('input') as Node, remark);
  if (requirements?.length && Array.isArray(input.rubric) && requirements.length !== input.rubric.length) {
    throw invalidAt(
      reading,
      fields.get('requirements') as Node,
      `"requirements" has ${count(requirements.length, 'label')} for ${count(input.rubric.length, 'rubric item')}. Give one each, with null for an item that has none.`,
    );
  }
  return {
    index,
    id,
    ref,
    name: name?.trim() || `case ${index + 1}`,
    key,
    input,
    expected: labelOf({ pass: expected }),
    reviewed: isReviewed(parsed.data),
    modelLabelled: isModelLabelled(parsed.data, node),
    requirements: requirements?.length ? requirements : undefined,
    tags: [...new Set(tags?.map((tag) => tag.trim()).filter((tag) => tag !== ''))],
    note: note || undefined,
    judgeSaid: typeof judgeSaid === 'boolean' ? labelOf({ pass: judgeSaid }) : undefined,
    judgeReasoning,
    certainty,
    source,
    line,
    span: spanOf(node),
    labelSpan: spanOf(fields.get('expected') as Node),
  };
}

function readInput(
  reading: Reading,
  node: Node,
  remark: (text: string) => void,
): Pick<DatasetCase, 'input' | 'key'> {
  const given: Record<string, unknown> = {};
  for (const [field, value] of fieldsOf(reading, node)) {
    if (value.type === 'null') continue;
    if (materialFields.includes(field)) {
      // Spreadsheets export numbers as text.
      const isNumeral = field === 'minScore' && /^\s*\d+(\.\d+)?\s*$/.test(String(value.value));
      given[field] = isNumeral ? Number(value.value) : getNodeValue(value);
    } else if (inputFields.includes(field)) {
      remark(`"${field}" is ignored, because every case goes to the judge being measured`);
    } else {
      const meant = materialFields.find((known) => isSlipFor(known, field));
      if (meant)
        throw invalidAt(reading, value, `"${field}" is not an input field. Did you mean "${meant}"?`);
      remark(`"${field}" is not an input field, so the judge does not see it`);
    }
  }
  let input: RecordedInput;
  try {
    input = checkCaseInput(given, dirname(reading.file), readOrKeep);
  } catch (error) {
    throw invalidAt(reading, node, messageOf(error));
  }
  if (input.unreadable) remark(`Judging is an error, because ${input.unreadable.replace(/\.$/, '')}`);
  const key = materialKey(input);
  // Checking read the images; holding on to them all would make memory grow with their size.
  for (const field of imageFields) if (input[field]) input[field] = given[field] as string;
  return { input, key };
}

/** Messages that cannot be read are kept as JSON for a person to see, so that the other cases still open. */
function readOrKeep(given: GivenExchange): RecordedInput {
  try {
    return readExchangeFields(given);
  } catch (error) {
    return { botResponse: JSON.stringify(given, null, 2), unreadable: messageOf(error) };
  }
}

/** Ignoring a misspelt `context` or `minScore` would measure another question than the one meant. */
function isSlipFor(known: string, field: string): boolean {
  return diffChars(known, field, { ignoreCase: true, maxEditLength: 2 }) !== undefined;
}

function spanOf({ offset, length }: Node): Span {
  return { offset, length };
}
