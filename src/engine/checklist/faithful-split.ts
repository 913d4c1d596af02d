const wordSet = (words: string): Set<string> => new Set(words.split(' '));

const joiners = wordSet('and but also plus und et y e en och i ve и 和 并 并且 且 そして');
/** Words that a split may add or drop without changing what is required. */
const filler = wordSet('the a an it that response reply answer must should');
const negations = wordSet(
  'not no never without cannot nor neither avoid avoids nicht kein keine ne pas sin не 不',
);
const alternatives = wordSet('or nor either oder ou o или 或');
const sentenceEnd = /^[.;!?。；\n]/;

const pause = /^[,，、]/;
/** These tie their clause to the one before it, across a comma or a full stop too. */
const ties = wordSet('then afterwards unless except otherwise instead');
/** What follows "and" when a clause of its own begins, which an earlier "not" does not reach. */
const newClause =
  /^\s*(?:must|should|is|are|does|do|has|will|it|the (?:response|reply|answer)|\p{L}+s (?:the|an?|that))\b/u;

const isNegation = (word: string): boolean => negations.has(word) || /n['’]t$/.test(word);

interface Word {
  text: string;
  /** Whether a negation reaches it. In "must not A and B" that is unclear for B, which must then stay beside A. */
  negated: boolean | 'unclear';
  /** Whether a split may cut before it. */
  atJoint: boolean;
}

function wordsOf(text: string): Word[] {
  const lower = text.toLowerCase();
  const words: Word[] = [];
  let negated: Word['negated'] = false;
  let atJoint = true;
  let clauseStart = 0;
  for (const { segment, isWordLike, index } of new Intl.Segmenter('en', { granularity: 'word' }).segment(
    lower,
  )) {
    if (sentenceEnd.test(segment) || joiners.has(segment)) {
      const isBreak =
        !joiners.has(segment) || segment === 'but' || newClause.test(lower.slice(index + segment.length));
      negated = negated === false || isBreak ? false : 'unclear';
      atJoint = true;
      clauseStart = words.length;
    } else if (pause.test(segment) || (negated === true && alternatives.has(segment))) {
      // "Not A or B" means two requirements.
      atJoint = true;
    } else if ((isWordLike === true || /[\p{S}%]/u.test(segment)) && !filler.has(segment)) {
      // "Both A and B" is two requirements, and "not both" is one.
      if (segment === 'both' && negated === false) continue;
      if (isNegation(segment)) negated = true;
      // "A, B or C" is one, so its commas are no place to cut.
      if (alternatives.has(segment)) for (const word of words.slice(clauseStart + 1)) word.atJoint = false;
      words.push({
        text: segment,
        negated,
        atJoint: atJoint && !ties.has(segment) && !alternatives.has(segment),
      });
      atJoint = false;
    }
  }
  return words;
}

/**
 * Whether a model's split of a rubric says what the rubric says. Each requirement must use the rubric's
 * own words in their order and keep their negation, and between them they must use every word,
 * cutting only at an "and" or at punctuation.
 */
export function isFaithfulSplit(rubric: string, requirements: readonly string[]): boolean {
  const source = wordsOf(rubric);
  const used = new Set<number>();
  const distinct = new Set<string>();
  const neighbours = new Set<string>();
  for (const requirement of requirements) {
    const words = wordsOf(requirement);
    const places = placesOf(words, source, used);
    if (words.length === 0 || !places) return false;
    for (const place of places) used.add(place);
    distinct.add(places.join());
    words.forEach((_, place) => neighbours.add(pairAt(words, place)));
  }
  const isKept = (word: Word, place: number): boolean =>
    used.has(place) && (place === 0 || word.atJoint || neighbours.has(pairAt(source, place)));
  return distinct.size === requirements.length && source.every(isKept);
}

function pairAt(words: Word[], place: number): string {
  return `${words[place - 1]?.text ?? ''} ${words[place]?.text}`;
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
