import type { Check } from '../../records/cache-entry.js';

const phrases = [
  '(?:hi|hello|hey)(?: there| again)?',
  'good (?:morning|afternoon|evening|luck)',
  '(?:good|great) question',
  "you(?:'re| are) (?:very )?welcome",
  '(?:thanks|thank you)(?: (?:so|very) much)?(?: for (?:asking|waiting|reaching out|getting in touch|contacting us|your (?:question|message|patience)))?',
  "(?:i'm |i am )?(?:always )?(?:happy|glad|here) to help(?: you)?(?: with that)?",
  "(?:i'm |i am )?(?:so |very )?sorry(?: about that| to hear that| for the (?:trouble|inconvenience|confusion))?",
  '(?:i )?hope (?:this|that) helps',
  'have a (?:nice|good|great|lovely) (?:day|evening|weekend)',
  '(?:please |just )?(?:let (?:me|us) know|feel free to ask) if (?:you (?:need|have) (?:anything else|(?:any )?(?:more |other |further )?(?:help|questions))|(?:i|we) can help(?: further| with anything else)?)',
  '(?:is there |do you need )?anything else(?: (?:that )?i can (?:help(?: you)? with|do for you))?(?: today)?',
  '(?:how|what else) (?:else )?can i help(?: you)?(?: with)?(?: today)?',
  'can i help(?: you)? with anything else(?: today)?',
  'would you like to know more',
  'goodbye|bye',
];
const courtesy = new RegExp(`^(?:${phrases.join('|')})$`);

/** Whether a statement is nothing but stock English courtesies. "Sure" and "Of course" can mean yes, so they are claims. */
export function isCourtesy({ kind, text }: Check): boolean {
  if (kind !== 'statement') return false;
  const clauses = text
    .toLowerCase()
    .replaceAll('’', "'")
    .split(/[,.!?—]| and /)
    .map((clause) => clause.trim())
    .filter((clause) => clause !== '');
  return clauses.length > 0 && clauses.every((clause) => courtesy.test(clause));
}
