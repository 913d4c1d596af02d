import { readFileSync, statSync } from 'node:fs';
import { importedFiles } from '../../project/imported-file.js';
import { digest } from '../../store/digest.js';
import { findCalls, type SourceCall } from './calls.js';

/** A place in a file. Both count from 1, as in a stack trace. */
export interface LineAndColumn {
  line: number;
  column: number;
}

/** A file's text on disk, which is empty if there is no such file. */
export function savedText(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile()
    ? new TextDecoder().decode(readFileSync(path))
    : '';
}

/** One version of a source file, parsed on first need. */
export class Source {
  /** What its snapshot is, or would be, named. */
  readonly id: string;
  private readonly lineStarts = [0];
  private namesFiles: boolean | undefined;
  private parsed: Promise<SourceCall[]> | undefined;
  private readonly found = new Map<number, SourceCall | undefined>();

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.id = digest(text);
    for (const end of text.matchAll(/\r\n?|\n/g)) this.lineStarts.push(end.index + end[0].length);
  }

  /** Whether it names another file of the user's. */
  get mayImport(): boolean {
    return (this.namesFiles ??=
      /['"]\.\.?\//.test(this.text) || importedFiles(this.path, this.text).length > 0);
  }

  calls(): Promise<SourceCall[]> {
    return (this.parsed ??= findCalls(this.text, this.path));
  }

  offsetOf({ line, column }: LineAndColumn): number {
    return (this.lineStarts[line - 1] ?? this.text.length) + column - 1;
  }

  placeOf(offset: number): LineAndColumn {
    const index = this.lineStarts.findLastIndex((start) => start <= offset);
    return { line: index + 1, column: offset - (this.lineStarts[index] ?? 0) + 1 };
  }

  /** The call that a stack frame points at: by its name, or by the `await` before it. */
  async callAt(frame: LineAndColumn): Promise<SourceCall | undefined> {
    const calls = await this.calls();
    const offset = this.offsetOf(frame);
    if (!this.found.has(offset)) {
      const lineEnd = this.lineStarts[frame.line] ?? this.text.length;
      const following = calls.filter(({ from, nameFrom }) =>
        [from, nameFrom].some((at) => at >= offset && at < lineEnd),
      );
      const named = calls.find(({ nameFrom, nameTo }) => nameFrom <= offset && offset < nameTo);
      this.found.set(
        offset,
        (named?.isAssertion
          ? named
          : following.find(({ from, isAssertion }) => isAssertion && from === offset)) ??
          named ??
          following.find(({ isAssertion }) => isAssertion) ??
          following[0] ??
          calls.findLast(({ from, to, isAssertion }) => isAssertion && from <= offset && offset < to),
      );
    }
    return this.found.get(offset);
  }
}
