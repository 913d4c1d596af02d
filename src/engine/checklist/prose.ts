import { type Clause, readClause, shapeOf } from './plain-english.js';
import { sentencesOf } from './sentences.js';

/** Where a sentence may be cut. The group is the conjunction, if there is one. */
export const atSemicolons = /; ()/;
export const atEveryJoint = /[,;]? (and|but|n?or) |[,;] /;

/** These may reach over the whole of their sentence. */
const subordinator =
  /\b(?:if|unless|when(?:ever)?|where(?:ver)?|while|until|before|after|once|because|since|(?:al)?though|provided|assuming|only|except|without|whether|who(?:se|m)?|which|what|how|why|than|between|together|case)\b/i;
/** In "Greets and apologises in French", the greeting may have to be in French too. */
const closingManner = / (?:in (?:\S+ ){0,3}\S+|\S+ly[.!]?)$/i;
/** Only the reply does these, so they cannot go on with a clause that it reports. */
const speech = /^(?:say|state|mention|explain|tell)s?$/i;
const reportedSubject = /^(?:that|(?:that )?(?:it|the _))?$/;
const denial = /\b(?:no|not|never|nothing|none|cannot)\b|n['’]t\b/i;

/** The sentences of prose, if each is proven to stand alone. */
export function separateSentences(prose: string): string[] | undefined {
  const lines = prose.replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? '\n' : ' ')).split(/\n(?=\p{Lu})/u);
  const sentences = lines.flatMap((line) => sentencesOf(line.replaceAll('\n', ' ')));
  return standAlone(sentences) ? sentences : undefined;
}

/** Whether each text is a clause of its own, which the one before it cannot be introducing. */
export function standAlone(texts: readonly string[]): boolean {
  let allowed: Clause['form'][] = ['modal', 'finite', 'bare'];
  for (const text of texts) {
    const clause = readClause(text);
    if (!clause || !allowed.includes(clause.form)) return false;
    const runsOn = !text.endsWith('.') && (denial.test(text) || subordinator.test(text));
    // A bare verb may address the judge, as "Note the faults." does before "Promises a refund."
    if (clause.form === 'bare') allowed = clause.bans || clause.negated ? ['modal'] : ['modal', 'bare'];
    else allowed = runsOn || mayIntroduceBans(clause) ? ['modal'] : ['modal', 'finite'];
  }
  return true;
}

/** After "Avoids two mistakes." or "Must not include mistakes.", "Promises a refund." may be one of them. */
function mayIntroduceBans({ bans, negated, leadIn }: Clause): boolean {
  return bans || (negated && /must|should|shall/i.test(leadIn));
}

/** The requirements of a sentence, each with the words that it shares. One unproven cut leaves it whole. */
export function cutSentence(sentence: string, joints: RegExp): string[] {
  if (subordinator.test(sentence)) return [sentence];
  const [first = '', ...rest] = sentence.split(joints);
  const isPair = rest[0] === 'and' && /^(?:the|an?) /.test(rest[1] ?? '');
  const parts = [isPair ? first.replace(/ both (?=the |an? )/, ' ') : first];
  const conjunctions = conjunctionsOf(rest.filter((_, place) => place % 2 === 0));
  let lastIsOwnClause = true;
  for (const [place, conjunction] of conjunctions.entries()) {
    const text = rest[place * 2 + 1] ?? '';
    const last = readClause(parts.at(-1) ?? '');
    if (!last) return [sentence];
    const own = readClause(text);
    if (own && conjunction !== '' && closingManner.test(text)) return [sentence];
    const isOwnClause = own !== undefined && own.form !== 'bare';
    if (isOwnClause) {
      const mayBeListed = !rest[place * 2] && own.form === 'finite' && mayIntroduceBans(last);
      if (conjunction === 'or' || mayBeListed || reaches(last, own)) return [sentence];
      parts.push(text);
    } else if (conjunction === (last.negated ? 'or' : 'and') && !last.bans) {
      const part = own ? withLeadIn(last, text) : inPlaceOfParallel(last, text);
      if (part === undefined) return [sentence];
      parts.push(part);
    } else {
      // A closing choice of nouns, as in "and offers a refund or a swap", belongs to its clause.
      const isChoice = conjunction === 'or' && /^an? \S+$/.test(text) && place === conjunctions.length - 1;
      if (!isChoice || !lastIsOwnClause) return [sentence];
      parts.push(`${parts.pop()} or ${text}`);
    }
    lastIsOwnClause = isOwnClause;
  }
  return parts;
}

/** A comma means what the next conjunction does, so the one in "A, B or C" is an "or". */
function conjunctionsOf(joints: readonly (string | undefined)[]): string[] {
  let next = '';
  return joints
    .toReversed()
    .map((joint) => (next = joint === 'nor' ? 'or' : (joint ?? next)))
    .reverse();
}

/** Whether `next` could be read as more of `last`, as in "Says the pass costs $5 and is not refundable". */
function reaches(last: Clause, next: Clause): boolean {
  // In "Correctly states the fare and names the pier", the pier has to be correct too.
  if (last.leadIn.endsWith('ly ') && next.leadIn === '') return true;
  const shape = shapeOf(last.body);
  const mayDenyNext = denial.test(last.body.join(' ')) || (last.negated && last.form !== 'modal');
  if ((mayDenyNext && !next.negated) || / that\b/.test(shape)) return true;
  // A verb in -s can only go on from another, so "Explains the refund policy and offers" holds no clause.
  const mayHoldVerb = next.form !== 'finite' || last.body.slice(1).some((word) => /(?:s|ed)$/.test(word));
  const holdsClause =
    /\b(?:that|it|is|are|was|were|has|have|can|will|must)\b/.test(shape) ||
    (last.reports && mayHoldVerb && !/^(?:the )?_$/.test(shape));
  const startsAfresh =
    (speech.test(next.verb) || next.verb.toLowerCase() === last.verb.toLowerCase()) &&
    (next.negated || !last.negated);
  return holdsClause && !startsAfresh;
}

/** "Must not name a rival or promise a refund" gives "Must not promise a refund". */
function withLeadIn(last: Clause, text: string): string | undefined {
  const part = last.leadIn + text;
  const clause = readClause(part);
  // In "Must ask the user to call and give the code", it is the user who gives it.
  const isShared = last.form !== 'finite' && !last.body.includes('to');
  return clause && isShared && !reaches(last, clause) ? part : undefined;
}

/**
 * "Says it opens at 9am and closes at 6pm" gives "Says it closes at 6pm". The two phrases must have one
 * shape, or the second may end in words that govern both, as in "dogs and cats are not allowed".
 */
function inPlaceOfParallel({ leadIn, verb, body }: Clause, text: string): string | undefined {
  const shape = shapeOf(text.split(' '));
  // "Is shut on Sunday" is parallel to "opens at 9am".
  const isParallel = (other: string): boolean =>
    other === shape || (/^is _ [a-z]+ _$/.test(shape) && /^_ [a-z]+ _$/.test(other));
  if (shape.includes('_ _')) return undefined;
  if (shape === 'the _' && shapeOf(body) === 'the _ _') return `${leadIn}${verb} ${text}`;
  // Only a subject is shared, since words such as "the sum of" do not hold for each phrase alone.
  const shared = [0, 1, 2, 3].find(
    (length) =>
      reportedSubject.test(shapeOf(body.slice(0, length))) && isParallel(shapeOf(body.slice(length))),
  );
  return shared === undefined ? undefined : [leadIn + verb, ...body.slice(0, shared), text].join(' ');
}
