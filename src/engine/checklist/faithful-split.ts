const wordSet = (words: string): Set<string> => new Set(words.split(' '));

const joiners = wordSet('and but also plus then both und et y e en och i ve и 和 并 并且 且 そして');
/** Words that a split may add or drop without changing what is required. */
const filler = wordSet('the a an it that response reply answer must should');
const negations = wordSet(
  'not no never without cannot nor neither avoid avoids nicht kein keine ne pas sin не 不',
);
const alternatives = wordSet('or nor either oder ou o или 或');
const sentenceEnd = /^[.;!?。；\n]/;

const isNegation = (word: string): boolean => negations.has(word) || /n['’]t$/.test(word);

interface Word {
  text: string;
  /** Whether it follows a negation with no "and" or full stop between. */
  negated: boolean;
}

function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  let negated = false;
  for (const { segment, isWordLike } of new Intl.Segmenter('en', { granularity: 'word' }).segment(
    text.toLowerCase(),
  )) {
    if (sentenceEnd.test(segment) || joiners.has(segment)) negated = false;
    else if (isNegation(segment)) negated = true;
    const carriesMeaning = isWordLike === true || /[\p{S}%]/u.test(segment);
    if (carriesMeaning && !filler.has(segment) && !joiners.has(segment))
      words.push({ text: segment, negated });
  }
  return words;
}

/**
 * Whether a model's split of a rubric says what the rubric says. Each requirement must use the rubric's
 * own words in their order and keep their negation, and between them they must use every word.
 */
export function isFaithfulSplit(rubric: string, requirements: readonly string[]): boolean {
  const source = wordsOf(rubric);
  const used = new Set<number>();
  const distinct = new Set<string>();
  for (const requirement of requirements) {
    const words = wordsOf(requirement);
    const places = placesOf(words, source, used);
    if (words.length === 0 || !places) return false;
    for (const place of places) used.add(place);
    distinct.add(places.join());
  }
  // "Not A or B" means two requirements, while "A or B" is one, and a split of it would drop the "or".
  const mayBeDropped = (word: Word): boolean => word.negated && alternatives.has(word.text);
  return (
    distinct.size === requirements.length &&
    source.every((word, place) => used.has(place) || mayBeDropped(word))
  );
}

/** Where each word stands in the source, in order. A word that the source repeats takes its first unused place. */
function placesOf(words: Word[], source: Word[], used: Set<number>): number[] | undefined {
  const matches = (word: Word, place: number): boolean =>
    source[place]?.text === word.text && source[place].negated === word.negated;
  // The last place that each word can take and still leave room for the words after it.
  const latest: number[] = [];
  let bound = source.length;
  for (const word of words.toReversed()) {
    do bound--;
    while (bound >= 0 && !matches(word, bound));
    if (bound < 0) return undefined;
    latest.unshift(bound);
  }
  let from = 0;
  return words.map((word, index) => {
    const candidates = Array.from(
      { length: (latest[index] ?? 0) - from + 1 },
      (_, step) => from + step,
    ).filter((place) => matches(word, place));
    const place = candidates.find((candidate) => !used.has(candidate)) ?? candidates[0] ?? from;
    from = place + 1;
    return place;
  });
}
