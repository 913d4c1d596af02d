import type { Prompt, PromptPart } from '../records/provider.js';

export type ImagePart = Extract<PromptPart, { type: 'image' }>;

export function textOf(parts: readonly PromptPart[]): string {
  return parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

export function imagesOf(parts: readonly PromptPart[]): ImagePart[] {
  return parts.filter((part) => part.type === 'image');
}

export function imageCountOf({ messages }: Prompt): number {
  return messages.reduce((count, { parts }) => count + imagesOf(parts).length, 0);
}

/** All the text that the model has to read. */
export function wholeTextOf({ system, messages }: Prompt): string {
  return system + messages.map(({ parts }) => textOf(parts)).join('');
}

/** A generous guess at a prompt's tokens: English has about four bytes a token, and code about three. */
export function likelyTokensOf(prompt: Prompt): number {
  const tokensPerImage = 2048;
  return Math.ceil(Buffer.byteLength(wholeTextOf(prompt)) / 3) + imageCountOf(prompt) * tokensPerImage;
}

/** The last `most` parts that end a shared prefix, as APIs cap the cache marks in a request. */
export function cacheMarksOf({ messages }: Prompt, most: number): Set<PromptPart> {
  return new Set(messages.flatMap(({ parts }) => parts.filter((part) => part.endsSharedPrefix)).slice(-most));
}
