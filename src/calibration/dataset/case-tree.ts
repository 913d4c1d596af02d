import type { Node } from 'jsonc-parser';
import { lineAt, parseJsonText } from '../../project/json-text.js';
import { JudgeError } from '../../records/errors.js';

/** A dataset's text, and the name by which messages call it. */
export interface DatasetText {
  text: string;
  file: string;
}

/** An error that names the file and the line of a node. */
export function invalidAt({ text, file }: DatasetText, node: Node, cause: string): JudgeError {
  return new JudgeError('INVALID_DATASET', `${file}:${lineAt(text, node.offset)}: ${cause}`);
}

/** An object's values by key. A repeated key is refused, since an edit to one copy would not change the other. */
export function fieldsOf(source: DatasetText, object: Node): Map<string, Node> {
  const fields = new Map<string, Node>();
  for (const property of object.type === 'object' ? (object.children ?? []) : []) {
    const [key, value] = property.children as [Node, Node];
    const name = key.value as string;
    if (fields.has(name)) throw invalidAt(source, key, `"${name}" is given twice. Remove one.`);
    fields.set(name, value);
  }
  return fields;
}

/** The array of cases, whether it stands alone or under `cases`. */
export function caseListOf(source: DatasetText): Node {
  const root = parseJsonText(source.text, source.file, 'INVALID_DATASET');
  const list = fieldsOf(source, root).get('cases') ?? root;
  if (list.type !== 'array') throw invalidAt(source, list, 'expected { "cases": [ … ] } or a list of cases.');
  return list;
}
