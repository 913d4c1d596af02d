import { digest } from '../store/digest.js';

const controlTokens = new RegExp(
  [
    String.raw`<(?=[|｜]|\w+\|>|<\/?SYS>>|[\s/]*material)`,
    String.raw`<(?=\/?(?:s|bos|eos|pad|unk|think|image|__media__|(?:start|end)_of_\w+|tool_(?:call|response)s?|extra_id_\d+|SPECIAL_\d+)>)`,
    String.raw`\[(?=\/?(?:INST|SYSTEM_PROMPT|THINK|TOOL_\w+|AVAILABLE_TOOLS|gMASK|img-\d+)\])`,
  ].join('|'),
  'gi',
);

/** Swaps the opening bracket of chat control tokens and of material tags for a look-alike. */
export function inert(text: string): string {
  return text.replace(controlTokens, (bracket) => (bracket === '<' ? '‹' : '⟦'));
}

/** One labelled piece of data. Its later lines are indented, so that it cannot forge a label of its own. */
export function labelled(label: string, text: string): string {
  return `${label}: ${inert(text).replace(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/g, '\n  ')}`;
}

/** What `quoted` gave, less the hashes, which are a tenth of a short prompt's tokens. */
export function withPlainTags(text: string): string {
  return text.replace(/(?<=^<\/?material)-\w+(?=>$)/gm, '');
}

/** Wraps data in a tag that is named after the data itself. */
export function quoted(lines: readonly string[]): string {
  const body = lines.join('\n');
  // The hash can be short, since `inert` leaves no material tag standing in the data anyway.
  const tag = `material-${digest(body).slice(0, 6)}`;
  return `<${tag}>\n${body}\n</${tag}>\n`;
}
