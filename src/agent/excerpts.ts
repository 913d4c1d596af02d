/**
 * A custom `prompt` may write the agent's output into its task, cut, recased or encoded in any way.
 * So it is also run on a masked transcript, and only the words that both tasks have stay instructions.
 */

const mask = '\uFFFC';
/** A shorter text, or a single word, may be in the task by chance. */
const shortestQuoted = 20;
const numberMask = 918273645;
const masks = /\uFFFC|918\D?273\D?645(?:\.0+)?/;
const sentenceEnds = /(?<=[.:?!}\]])(?=\s)|(?=\n)/;
const jsonKeys = /"[\w.-]{1,64}":/g;
const identifier = /^[\w.-]{1,64}$/;

/** The same shape with every value masked. Plain keys stay, since a prompt looks things up by them. */
export function masked(value: unknown): unknown {
  if (typeof value === 'string') return value === '' ? value : mask;
  if (typeof value === 'number') return numberMask;
  if (Array.isArray(value)) return value.map(masked);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [identifier.test(key) ? key : mask, masked(item)]),
  );
}

/** The stretches of a masked task that the user wrote. The material's keys, in its JSON, are not among them. */
function ownWordsOf(template: string, material: unknown): string[] {
  const keys = new Set(JSON.stringify(material).match(jsonKeys));
  return template
    .replace(jsonKeys, (key) => (keys.has(key) ? mask : key))
    .split(masks)
    .flatMap((text) => text.split(sentenceEnds));
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    key === 'role' ? [] : [...(identifier.test(key) ? [] : [key]), ...textsIn(item)],
  );
}

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const holdsWords = (text: string): boolean =>
  (/\p{L}/u.test(text) && /\s/.test(text)) || /\P{ASCII}/u.test(text);
const runsOf = (words: string[], length: number): string[] =>
  words.slice(length - 1).map((_, start) => words.slice(start, start + length).join(' '));

/** For a prompt that throws on masked values: the sentences that share no run of words with the material. */
function unrelatedSentences(task: string, material: unknown): string[] {
  const known = new Set(
    textsIn(material)
      .flatMap((text) => text.split(sentenceEnds))
      .map(wordsIn)
      .flatMap((words) => (words.length < 3 ? words.join(' ') : runsOf(words, 3))),
  );
  return task
    .split(sentenceEnds)
    .filter(
      (sentence) =>
        ![1, 2, 3].some((length) => runsOf(wordsIn(sentence), length).some((run) => known.has(run))),
    );
}

/** Keeps the parts of `task` that its `maskedTask` has too, and swaps the rest for labels of excerpts. */
export function liftExcerpts(
  task: string,
  maskedTask: string | undefined,
  material: unknown,
): { task: string; excerpts: [label: string, text: string][] } {
  // Text can also come from a variable, such as the result of `t.send`, which no mask reaches.
  const template = textsIn(material)
    .filter((text) => text.length >= shortestQuoted && /\s/.test(text))
    .flatMap((text) => [text, JSON.stringify(text).slice(1, -1)])
    .reduce((rest: string | undefined, text) => rest?.replaceAll(text, mask), maskedTask);
  if (template === task) return { task, excerpts: [] };
  const ownWords = template === undefined ? undefined : ownWordsOf(template, material);
  const excerpts: [string, string][] = [];
  const lift = (text: string): string => {
    if (text.trim() === '') return text;
    excerpts.push([`Excerpt ${excerpts.length + 1}`, text]);
    return `[Excerpt ${excerpts.length}, in the material]`;
  };
  let kept = '';
  let rest = task;
  for (const [index, piece] of (ownWords ?? unrelatedSentences(task, material)).entries()) {
    const isEnding = index + 1 === ownWords?.length && rest.endsWith(piece);
    const at = isEnding ? rest.length - piece.length : rest.indexOf(piece);
    // Bare punctuation is found anywhere, and would only cut an excerpt into scraps.
    if (at < 0 || (at > 0 && !isEnding && !holdsWords(piece))) continue;
    kept += lift(rest.slice(0, at)) + piece;
    rest = rest.slice(at + piece.length);
  }
  return { task: kept + lift(rest), excerpts };
}
