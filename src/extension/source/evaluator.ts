import type { SyntaxNode } from '@lezer/common';
import { digest } from '../../store/digest.js';
import type { Binding, Bindings } from './bindings.js';
import { childrenOf, isLayout, itemsOf, unescape, unwrap } from '../../project/syntax.js';
import type { Row } from './tables.js';
import { holdsUnknown, isPlainObject, isUnknown, unknownOf } from './unknown.js';

const cannot = Symbol('cannot be read');
/** Constants that repeat one another can double in size on every line. */
const longestValue = 4_000_000;

const relativePath = /^\.\.?\//;

interface Spelling {
  digest: string;
  uses: Binding[];
  /** When the newest of the files that it names changed. */
  changedAt: number;
}

/** Another file. `exported` gives `undefined` for what cannot be found in it. */
export interface Module {
  /** When the file last changed, or any that it takes the export `name` from. */
  changedAt(name?: string): number;
  exported(name: string): unknown;
}

export type OpenModule = (specifier: string) => Module | undefined;

interface Surroundings {
  /** Without it, every import is unknown. */
  open?: OpenModule;
  /** Given for a file that is itself imported. */
  changedAt?: number;
  /** Without it, what a table gives its callback is unknown. */
  row?: Row;
}

/** Works out expressions from literals and the file's own constants. It never runs the file. */
export class Evaluator {
  private readonly values = new Map<Binding, unknown>();
  private readonly spellings = new Map<Binding, Spelling>();
  private readonly digests = new Map<string, string>();
  private readonly fromRow = new Map<Binding | undefined, unknown>();
  private readonly open: OpenModule | undefined;
  private constants: Evaluator | undefined;

  constructor(
    private readonly bindings: Bindings,
    private readonly text: string,
    private readonly surroundings: Surroundings,
  ) {
    this.open = surroundings.open;
    for (const [name, value] of surroundings.row ?? []) {
      const binding = bindings.find(name);
      if (binding && !binding.isChanged) this.fromRow.set(binding, value);
    }
  }

  /** Changes when any of these pieces of code is edited, or anything in the file that they use. */
  digestOf(nodes: SyntaxNode[]): string {
    const digests = nodes.map((node) => {
      const key = `${node.from} ${node.to}`;
      if (!this.digests.has(key)) this.digests.set(key, this.unknown(node));
      return this.digests.get(key);
    });
    return digest(digests.join());
  }

  /** Plain data, in which `unknownOf` stands for each part that cannot be read. */
  valueOf(expression: SyntaxNode): unknown {
    const node = unwrap(expression);
    const value = childrenOf(node).some(({ type }) => type.isError) ? cannot : this.read(node);
    return value === cannot ? this.unknown(node) : value;
  }

  /** The values of a list's items or a call's arguments, with spreads opened. */
  valuesOf(items: SyntaxNode[]): unknown[] {
    return items.flatMap((item, index): unknown[] => {
      if (item.name === 'Spread') return [];
      const value = this.valueOf(item);
      if (items[index - 1]?.name !== 'Spread') return [value];
      return Array.isArray(value) ? value : [this.unknown(item)];
    });
  }

  private read(node: SyntaxNode): unknown {
    const raw = this.text.slice(node.from, node.to);
    switch (node.name) {
      case 'String':
        return unescape(raw.slice(1, -1));
      case 'Number':
        return Number(raw.replaceAll('_', ''));
      case 'BooleanLiteral':
        return raw === 'true';
      case 'null':
        return null;
      case 'VariableName':
      case 'VariableDefinition':
      case 'PropertyDefinition':
        return raw === 'undefined' ? undefined : this.variable(node);
      case 'TemplateString':
        return this.template(node);
      case 'ArrayExpression':
        return this.valuesOf(itemsOf(node));
      case 'ObjectExpression':
        return Object.fromEntries(itemsOf(node).flatMap((property) => this.entriesOf(property)));
      case 'BinaryExpression':
        return this.joinedText(node);
      case 'MemberExpression':
        return this.member(node);
      case 'CallExpression':
        return this.textMethod(node);
      default:
        return cannot;
    }
  }

  private variable(use: SyntaxNode): unknown {
    const binding = this.bindings.find(use);
    if (this.fromRow.has(binding)) return this.fromRow.get(binding);
    if (binding?.imported) {
      return this.open?.(binding.imported.specifier)?.exported(binding.imported.name) ?? cannot;
    }
    if (!binding?.value) return cannot;
    if (!this.values.has(binding)) {
      this.values.set(binding, cannot);
      const value = this.valueOf(binding.value);
      if ((JSON.stringify(value)?.length ?? 0) < longestValue) this.values.set(binding, value);
    }
    return this.values.get(binding);
  }

  private template(node: SyntaxNode): unknown {
    let text = '';
    let from = node.from + 1;
    for (const hole of node.getChildren('Interpolation')) {
      const inner = childrenOf(hole)[1];
      const value = inner && this.valueOf(inner);
      if (typeof value !== 'string' && typeof value !== 'number') return cannot;
      text += `${unescape(this.text.slice(from, hole.from))}${value}`;
      from = hole.to;
    }
    return text + unescape(this.text.slice(from, node.to - 1));
  }

  private entriesOf(property: SyntaxNode): [string, unknown][] {
    const [key, second, third] = childrenOf(property);
    if (key?.name === 'Spread' && second) {
      const spread = this.valueOf(second);
      if (isPlainObject(spread)) return Object.entries(spread);
    } else if (key && (!second || (second.name === ':' && third))) {
      const name = key.name === 'PropertyDefinition' ? this.text.slice(key.from, key.to) : this.valueOf(key);
      return [[String(name), this.valueOf(third ?? key)]];
    }
    return [[this.unknown(property), true]];
  }

  private joinedText(node: SyntaxNode): unknown {
    const [left, operator, right] = childrenOf(node);
    if (!left || !operator || !right || this.text.slice(operator.from, operator.to) !== '+') return cannot;
    const sides = [this.valueOf(left), this.valueOf(right)];
    const isText = sides.every((side) => typeof side === 'string' || typeof side === 'number');
    return isText && sides.some((side) => typeof side === 'string') ? sides.join('') : cannot;
  }

  private member(node: SyntaxNode): unknown {
    const [object, , property] = childrenOf(node);
    if (!object || !property) return cannot;
    const holder = this.valueOf(object);
    const key =
      property.name === 'PropertyName' ? this.text.slice(property.from, property.to) : this.valueOf(property);
    const isSure = Array.isArray(holder)
      ? !holdsUnknown(holder)
      : isPlainObject(holder) && !Object.keys(holder).some(isUnknown);
    return isSure && Object.hasOwn(holder as object, String(key))
      ? (holder as Record<string, unknown>)[String(key)]
      : cannot;
  }

  /** Long rubrics are often written as `[…].join('\n')` or as a template that is trimmed. */
  private textMethod(node: SyntaxNode): unknown {
    const [object, , method] =
      node.firstChild?.name === 'MemberExpression' ? childrenOf(node.firstChild) : [];
    const name = method && this.text.slice(method.from, method.to);
    if (!object || (name !== 'trim' && name !== 'join')) return cannot;
    const value = this.valueOf(object);
    if (name === 'trim') return typeof value === 'string' && !holdsUnknown(value) ? value.trim() : cannot;
    const [separator = ','] = this.valuesOf(itemsOf(node.getChild('ArgList')));
    const isTexts =
      Array.isArray(value) && [...(value as unknown[]), separator].every((item) => typeof item === 'string');
    return isTexts ? value.join(separator as string) : cannot;
  }

  /** Stands for an expression by its tokens, and those of every variable that it leads to. */
  protected unknown(node: SyntaxNode): string {
    const own = this.spell([node]);
    const reached = new Set(own.uses);
    const digests = [own.digest];
    let changedAt = Math.max(this.surroundings.changedAt ?? 0, own.changedAt);
    for (const binding of reached) {
      const spelling = this.spellings.get(binding) ?? this.spell(binding.origins);
      this.spellings.set(binding, spelling);
      digests.push(spelling.digest);
      const { imported } = binding;
      const sourceChangedAt = imported && this.open?.(imported.specifier)?.changedAt(imported.name);
      changedAt = Math.max(changedAt, spelling.changedAt, sourceChangedAt ?? 0);
      for (const next of spelling.uses) reached.add(next);
    }
    return unknownOf(digest(digests.join()), changedAt);
  }

  /** `scenario.question` is spelled by its value, so that an edit to `scenario.rubric` does not touch it. */
  private constantText(node: SyntaxNode): string | undefined {
    this.constants ??= new Constants(this.bindings, this.text, { row: this.surroundings.row });
    const value = this.constants.valueOf(node);
    // A path stands for its file, whose time counts too.
    const isPlain = typeof value === 'string' && !isUnknown(value) && !relativePath.test(value);
    return isPlain ? JSON.stringify(value) : undefined;
  }

  private spell(nodes: SyntaxNode[]): Spelling {
    const tokens: string[] = [];
    const uses: Binding[] = [];
    let changedAt = 0;
    const visit = (node: SyntaxNode): void => {
      const { name } = node;
      if (isLayout(name)) return;
      const constant = name === 'MemberExpression' && this.constantText(node);
      if (constant) return void tokens.push(constant);
      const raw = this.text.slice(node.from, node.to);
      if (name === 'String') {
        const text = unescape(raw.slice(1, -1));
        tokens.push(JSON.stringify(text));
        const namesFile =
          relativePath.test(text) ||
          node.parent?.name === 'ImportDeclaration' ||
          /(require|import)\($/.test(this.text.slice(Math.max(0, node.from - 8), node.from));
        if (namesFile) changedAt = Math.max(changedAt, this.open?.(text)?.changedAt() ?? 0);
      } else if (name === 'TemplateString' || !node.firstChild) tokens.push(raw.replaceAll('\r', ''));
      const isUse = name === 'VariableName' || (name === 'PropertyDefinition' && !node.nextSibling);
      const binding = isUse && this.bindings.find(node);
      if (binding && this.fromRow.has(binding))
        tokens.push(String(JSON.stringify(this.fromRow.get(binding))));
      else if (binding) uses.push(binding);
      if (name !== 'String') childrenOf(node).forEach(visit);
    };
    nodes.forEach(visit);
    return { digest: digest(tokens.join(' ')), uses, changedAt };
  }
}

/** Reads only what is constant, and does not look into the rest. */
class Constants extends Evaluator {
  protected override unknown(): string {
    return unknownOf('unread', 0);
  }
}
