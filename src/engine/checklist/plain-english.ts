/**
 * The little English that is known well enough to prove a cut safe. Text that does not open with these
 * words, which is all text in any other language, is not understood and so is never cut.
 */

export const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** These can take a clause, which may run on past an "and". */
const reporting = anyOf(`say state mention explain confirm note tell acknowledge warn claim promise suggest
  recommend ask admit advise inform remind reveal show clarif(?:y|ie) specif(?:y|ie) impl(?:y|ie)`);
const banning = anyOf('avoid refuse decline');
/** These are complete with no object. */
const intransitive = anyOf('greet apologi[sz]e swear guess(?:e)? speculate repl(?:y|ie) respond end');
const transitive = anyOf(`give name list offer provide include contain quote cite describe use thank answer
  address(?:e)? identif(?:y|ie) summari[sz]e share disclose invent blame discuss(?:e)? express(?:e)? request`);
const manner =
  anyOf(`polite friendly concise brief short clear professional helpful accurate correct kind calm
  respectful empathetic formal rude written`);

export const subject =
  '(?:(?:(?:the|a good) )?(?:response|reply|answer)|the (?:bot|chatbot|assistant|agent)|it)';
const modal = '(?:must|should|shall|does|do|needs to|has to)';
const negation = "(?:n['’]t| not| never)";
const adverb = anyOf('also always clearly politely briefly explicitly correctly');
const verb = `(?:${reporting}|${banning}|${intransitive}|${transitive})s?`;
const preposition = anyOf('of at on in for from by with to about per within');

const opening = new RegExp(
  `^(?<leadIn>(?:${subject} )?(?:(?<modal>${modal})${negation}? |never )?(?:${adverb} )?)` +
    `(?<verb>${verb}|(?:be|is|stays?|remains?)(?= ${manner}\\b))(?: (?<body>.*))?$`,
  'i',
);

const word = (pattern: string): RegExp => new RegExp(`^${pattern}$`, 'i');
const isReporting = word(`${reporting}s?`);
const isBanning = word(`${banning}s?`);
const isIntransitive = word(`${intransitive}s?`);
/** "Names of the boats" and "offers from rivals" are nouns. */
const lacksObject = new RegExp(`^(?:$|(?!to |for |about )${preposition} )`, 'i');

const article = word('(?:the|an?)');
const grammarWord = word(
  `(?:${preposition}|${anyOf(`the an? it that is are was were be has have do does can will must should and or but
    no not never nothing none all any each one`)})`,
);

/** Words that send the reader to another sentence, and marks that set off a remark, as in "…; swears = fail". */
const pointer = new RegExp(
  `\\b(?:${anyOf(`this these those them such so follow(?:s|ing) below above next previous preceding former latter
    listed things? same opposite either neither none then otherwise instead else rules? requirements?`)}` +
    `|(?:it|that) ${preposition})\\b|:(?: |$)| [-–] |[—=→]|->`,
  'i',
);

/** A requirement on the reply that can be read with nothing beside it. */
export interface Clause {
  /** All that comes before the verb, such as "Must not ". */
  leadIn: string;
  verb: string;
  /** The words after the verb. */
  body: string[];
  /** A `bare` verb, as in "promise a refund", may belong to an earlier "must not" or "refuses to". */
  form: 'modal' | 'finite' | 'bare';
  negated: boolean;
  /** Whether the verb itself forbids, as "avoids" does. */
  bans: boolean;
  reports: boolean;
}

/** Reads text whose words are parted by single spaces. */
export function readClause(text: string): Clause | undefined {
  const groups = opening.exec(text.replace(/[.!]$/, '').replace(/[,;] /g, ' , '))?.groups;
  if (!groups || pointer.test(text) || /[.!?] \p{Ll}/u.test(text) || !closesItsQuotes(text)) return undefined;
  const { leadIn = '', verb = '', modal, body = '' } = groups;
  const words = body === '' ? [] : body.split(' ');
  if (lacksObject.test(body) && !isIntransitive.test(verb)) return undefined;
  if (grammarWord.test(words.at(-1) ?? '') || (/\bboth\b/i.test(body) && !words.includes('and'))) {
    return undefined;
  }
  return {
    leadIn,
    verb,
    body: words,
    form: modal ? 'modal' : /[^s]s$/i.test(verb) ? 'finite' : 'bare',
    negated: /n['’]t|not|never/i.test(leadIn),
    bans: isBanning.test(verb),
    reports: isReporting.test(verb),
  };
}

function closesItsQuotes(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return (
    count(/["`]/g) % 2 === 0 &&
    count(/[([{“«]/g) === count(/[)\]}”»]/g) &&
    count(/(?<![\p{L}\p{N}])['‘](?=[\p{L}\p{N}])/gu) <= count(/['’](?![\p{L}\p{N}])/gu)
  );
}

/** The grammar of a phrase with its other words blanked, so "opens at 9 am" is "_ at _". */
export function shapeOf(words: readonly string[]): string {
  return words
    .filter((text) => !/^[ap]m[.!]?$/i.test(text))
    .map((text) => (article.test(text) ? 'the' : grammarWord.test(text) ? text.toLowerCase() : '_'))
    .join(' ');
}

const impliedOpening = new RegExp(`^(?:${subject} (?=${modal}|never |is |${verb}\\b))?(?:(?:must|should) )?`);
const impliedThat = new RegExp(`^(${reporting}s?) that `);

/** A requirement less what may be written or left out with no change of meaning. */
export function essenceOf(requirement: string): string {
  const text = requirement.trim().toLowerCase().replace(/\s+/g, ' ');
  return text.replace(impliedOpening, '').replace(impliedThat, '$1 ').replace(/\.$/, '');
}

const items = '(?:the following|these)';
const everyItem = `(?: (?:(?:all|each) of )?${items})?`;
const heading = (...patterns: string[]): RegExp =>
  word(`(?:#{1,6} )?[*_]{0,2}(?:${patterns.join('|')})[*_]{0,2} ?[:：.!]?[*_]{0,2}`);

/** Headings that demand or forbid each item alone, as "Must not:" does and "At most one of:" does not. */
export const rulingHeading = heading(
  `(?:${subject} )?(?:${modal}(?: always)?|always)(?: be| do| ${verb})?${everyItem}`,
  `(?:${subject} )?(?:(?:${modal}${negation}|never)(?: be| do| ${verb})?|avoids?)(?: (?:any of )?${items})?`,
  'required|forbidden|prohibited|not allowed|things to avoid',
  '(?:die antwort )?(?:muss|soll|(?:darf|soll) nicht)|verboten',
  '(?:la réponse )?(?:doit|ne doit pas)|interdit',
  '(?:la respuesta )?(?:no )?debe|prohibido',
  '(?:non |não )?deve|必须|不得|禁止|必須',
);

/** These hold for each item too, but only on the first line. Lower down, they may be under a "Must not". */
export const openingHeading = heading(
  `(?:${subject} )?${verb}${everyItem}`,
  subject,
  'rubric|requirements|criteria|checklist|rules',
);
