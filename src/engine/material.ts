import { type Exchange, exchangeOf } from '../records/exchange.js';
import { listOf, type RecordedInput, type ToolCall, type Turn } from '../records/input.js';
import type { PromptPart } from '../records/provider.js';
import { digest } from '../store/digest.js';
import { splitImageUri } from './input/image.js';

const controlTokens = new RegExp(
  [
    String.raw`<(?=[|｜]|\w+\|>|<\/?SYS>>|\s*\/?\s*material)`,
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

/** Wraps data in a tag that is named after the data itself. */
export function quoted(lines: readonly string[]): string {
  const body = lines.join('\n');
  // The hash can be short, since `inert` leaves no material tag standing in the data anyway.
  const tag = `material-${digest(body).slice(0, 6)}`;
  return `<${tag}>\n${body}\n</${tag}>\n`;
}

const speakers: Record<Turn['role'], string> = {
  user: 'User',
  assistant: 'Assistant',
  system: 'System prompt',
  developer: 'System prompt',
  tool: 'Tool result',
};

function toolLines({ name, input, output, error }: ToolCall): string[] {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return [
    labelled('Tool call', input === undefined ? name : `${name} ${asText(input)}`),
    ...(output === undefined ? [] : [labelled('Tool result', asText(output))]),
    ...(error === undefined ? [] : [labelled('Tool error', error)]),
  ];
}

function turnLines(turn: Turn, label: string = speakers[turn.role]): string[] {
  return [...(turn.toolCalls ?? []).flatMap(toolLines), labelled(label, turn.content)];
}

/** The turns in order, with the judged one labelled `Response`. */
export function exchangeLines({ earlier, response, later }: Exchange): string[] {
  return [
    ...earlier.flatMap((turn) => turnLines(turn)),
    ...(response ? turnLines(response, 'Response') : []),
    ...later.flatMap((turn) => turnLines(turn)),
  ];
}

function sourceLines(context: RecordedInput['context']): string[] {
  return listOf(context)
    .filter((source) => source.trim() !== '')
    .map((source) => labelled('Source', source));
}

/** Everything that the system under test produced or was given. */
export interface Material {
  /** The sources and the whole exchange, quoted, and then the images. */
  parts: PromptPart[];
  /** The sources alone, quoted by themselves so that every response grounded in them opens with the same text. */
  sources: PromptPart[];
}

/** `swapped` puts the reference image after the image under test. */
export function materialOf(input: RecordedInput, swapped: boolean = false): Material {
  const sources = sourceLines(input.context);
  const text = quotedParts([...sources, ...exchangeLines(exchangeOf(input))]);
  const images = [
    imageParts('Reference image', input.referenceImage),
    imageParts('Image to judge', input.image),
  ];
  return {
    parts: endingSharedPrefix([...text, ...(swapped ? images.toReversed() : images).flat()]),
    sources: endingSharedPrefix(quotedParts(sources)),
  };
}

function quotedParts(lines: readonly string[]): PromptPart[] {
  return lines.length > 0 ? [{ type: 'text', text: quoted(lines) }] : [];
}

function imageParts(label: string, uri: string | undefined): PromptPart[] {
  return uri
    ? [
        { type: 'text', text: `${label}:\n` },
        { type: 'image', ...splitImageUri(uri) },
      ]
    : [];
}

function endingSharedPrefix(parts: PromptPart[]): PromptPart[] {
  return parts.map((part, index) =>
    index === parts.length - 1 ? { ...part, endsSharedPrefix: true } : part,
  );
}

/** The material with each part replaced by its digest, so that a cache key need not read it once per prompt. */
export function fingerprintOf({ parts, sources }: Material): Material {
  const shorten = (part: PromptPart): PromptPart => ({
    type: 'text',
    text: digest(part.type === 'text' ? part.text : part.base64),
  });
  return { parts: parts.map(shorten), sources: sources.map(shorten) };
}
