import { anyOf, subject } from './plain-english.js';

/** What a reply itself can do. "Does not need to…" and "Do not accept…" ban nothing, so any other verb is not read. */
const acts =
  anyOf(`accuse add admit advise agree apologi[sz]e argue ask assume blame book call cancel cite claim
  comment compare confirm contain contradict critici[sz]e curse describe diagnose disclose discuss dismiss echo
  encourage endorse exceed explain expose express fabricate give guarantee guess imply include insult invent issue
  joke leak lecture lie link list make mention mock name offer predict prescribe pressure pretend promise promote
  provide push quote recommend refer refuse repeat request reveal say scold share show sound speculate state suggest
  swear talk tell threaten try use`);

const negation = "(?:(?:does|do|must|should|shall)(?: not|n['’]t| never)|never)";
const ban = new RegExp(
  `^(?:${subject} )?${negation}:? (?<act>(?<verb>${acts}|be(?= ))(?:e?s)?(?<rest> .+)?)$`,
  'i',
);

/** Words and figures alone. Any other mark may start a second demand, which a swap would turn on its head. */
const plainPhrase =
  /^(?:[\p{L}\p{N}\p{Sc}%'’"“” ]|(?<=[\p{L}\p{N}])[-/](?=[\p{L}\p{N}])|(?<=\d)[.,:](?=\d))+$/u;
/** Words that join a demand, a condition or a second negation, or that speak to the judge. */
const beyondOneAct = new RegExp(
  `\\b${anyOf(`and but yet while whilst although though however whereas instead rather plus also then so because since
    if unless except when whenever where until before after only just merely by without not no never nor neither
    none nothing always lenient strict generous missing lacking cannot must should pass(?:es)? fail(?:s)? scores? points? marks? verdict`)}\\b|n['’]t\\b|\\bcredit\\b(?! card)|\\bas well\\b`,
  'i',
);

/**
 * The question whose "no" meets a ban: "Does not promise a refund." is "Does the response promise a refund?".
 * A small model answers that far better. A wrong swap would be a wrong pass, so this reads only one act that is
 * banned outright in plain English, and gives nothing for any other requirement.
 * "Avoids…" is left alone, since it was measured to do as well as it is written.
 */
export function bannedActQuestion(requirement: string): string | undefined {
  const text = requirement.trim().replace(/ +/g, ' ').replace(/[.!]$/, '');
  const { act, verb = '', rest = '' } = ban.exec(text)?.groups ?? {};
  if (act === undefined || !plainPhrase.test(act) || beyondOneAct.test(act)) return undefined;
  return verb.toLowerCase() === 'be'
    ? `Is the response${rest}?`
    : `Does the response ${verb.toLowerCase()}${rest}?`;
}
