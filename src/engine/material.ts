import { exchangeOf } from '../records/exchange.js';
import { listOf, type RecordedInput } from '../records/input.js';
import type { PromptPart } from '../records/provider.js';
import { digest } from '../store/digest.js';
import { splitImageUri } from './input/image.js';
import { labelled, quoted } from './quoting.js';
import { exchangeLines } from './transcript.js';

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
  /** The lines of all that led up to the response's words. */
  setting: string[];
  /** The user's message that the response answers. */
  question?: string;
  /** Whether the response's words are all that the assistant did, with no tool call and no earlier turn. */
  isLoneAnswer: boolean;
}

/** `swapped` puts the reference image after the image under test. */
export function materialOf(input: RecordedInput, swapped: boolean = false): Material {
  const sources = sourceLines(input.context);
  const exchange = exchangeOf(input);
  const { earlier, reply } = exchange;
  const calls = reply.flatMap((turn) =>
    turn.role !== 'assistant' ? turn : turn.toolCalls ? { ...turn, content: '' } : [],
  );
  const text = quotedParts([...sources, ...exchangeLines(exchange)]);
  const images = [
    imageParts('Reference image', input.referenceImage),
    imageParts('Image to judge', input.image),
  ];
  return {
    parts: endingSharedPrefix([...text, ...(swapped ? images.toReversed() : images).flat()]),
    sources: endingSharedPrefix(quotedParts(sources)),
    setting: sources.length > 0 ? exchangeLines({ earlier: [...earlier, ...calls] }) : [],
    question: earlier.findLast(({ role }) => role === 'user')?.content,
    isLoneAnswer: calls.length === 0 && earlier.every(({ role }) => role !== 'assistant'),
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
export function fingerprintOf({ parts, sources, setting, question, isLoneAnswer }: Material): Material {
  const shorten = (part: PromptPart): PromptPart => ({
    type: 'text',
    text: digest(part.type === 'text' ? part.text : part.base64),
  });
  return {
    parts: parts.map(shorten),
    sources: sources.map(shorten),
    setting: setting.map((line) => digest(line)),
    question: question && digest(question),
    isLoneAnswer,
  };
}
