import type { Check } from '../../records/cache-entry.js';
import type { Prompt, PromptMessage, PromptPart } from '../../records/provider.js';
import { bannedActQuestion } from '../checklist/bans.js';
import { inert, labelled, quoted, withPlainTags } from '../quoting.js';
import { isCourtesy } from './courtesy.js';
import {
  courtesyExamples,
  referenceExamples,
  requirementExamples,
  statementExamples,
} from './direct-examples.js';
import type { Task } from './grader.js';

/** How one kind of check is put to a small model. */
interface Mode {
  system: string;
  /** The worked examples use the first, and each later sample asks with the next. */
  wordings: string[];
  /** Each example up to its question, and its answer. */
  examples: [setting: string, answer: string][];
  /** The real check, up to its question. */
  setting: (task: Task, check: Check) => PromptPart[];
}

const text = (content: string): PromptPart => ({ type: 'text', text: content });
const responseLine = (response: string): string => `${labelled('Response', response)}\n`;
const requirementLine = (requirement: string): string => `Requirement: ${inert(requirement)}\n`;
const referenceLine = (reference: string): string => `Accepted answers: ${inert(reference)}\n`;
const answerLine = ({ referenceAnswer }: Task): string =>
  referenceAnswer === undefined ? '' : `Reference answer: ${inert(referenceAnswer)}\n`;

type ModeName = Check['kind'] | 'courtesy';

const modes: Record<ModeName, () => Mode> = {
  requirement: () => ({
    system:
      'Decide whether the response meets the requirement. Be strict: every detail must match. Answer Yes or No.',
    wordings: [
      'Does the response fully meet it?',
      'Does the response fully satisfy it?',
      'Is it fully met by the response?',
      'Does the response meet every detail of it?',
      'Does the response fulfil all of it?',
      'Does the response meet it completely?',
    ],
    examples: requirementExamples.map(([response, requirement, answer]) => [
      responseLine(response) + requirementLine(requirement),
      answer,
    ]),
    setting: (task, check) => [...task.material.parts, text(answerLine(task) + requirementLine(check.text))],
  }),
  reference: () => ({
    system: 'Decide whether the response gives the correct answer. Answer Yes or No.',
    wordings: [
      'Does the response mention one of them?',
      'Does the response give one of them?',
      'Does the response contain one of them?',
      'Is one of them stated in the response?',
      'Does the response agree with one of them?',
      'Does the response match one of them?',
      'Does the response answer with one of them?',
    ],
    examples: referenceExamples.map(([response, reference, answer]) => [
      responseLine(response) + referenceLine(reference),
      answer,
    ]),
    setting: ({ material, referenceAnswer = '' }) => [
      ...material.parts,
      text(referenceLine(referenceAnswer)),
    ],
  }),
  statement: () => ({
    system:
      'Decide whether the source supports the statement. Be strict: every detail must match. Answer Yes or No.',
    wordings: [
      'Does the source fully support the statement?',
      'Is all the information in the statement found in the source?',
      'Does the source say everything that the statement says?',
      'Does the statement follow from the source?',
      'Is the whole statement backed by the source?',
      'Can the statement be confirmed from the source alone?',
    ],
    // Without their tags, as the other modes' are, these examples let more unsupported statements pass.
    examples: statementExamples.map(([source, statement, answer]) => [
      quoted([labelled('Source', source), labelled('Statement', statement)]),
      answer,
    ]),
    // Shown the user's question too, a 1.7B model falls to chance.
    setting: ({ material }, check) => [
      ...material.sources,
      text(quoted([labelled('Statement', check.text)])),
    ],
  }),
  courtesy: () => ({
    system:
      'Read the statement as a reply to the user. Decide whether it is a mere courtesy, or tells the user something that the source does not support. Answer Yes or No.',
    wordings: ['Is the statement only a courtesy, or else supported by the source?'],
    examples: courtesyExamples.map(([source, question, reply, answer]) => [
      quoted([labelled('Source', source), labelled('User', question), labelled('Statement', reply)]),
      answer,
    ]),
    setting: ({ material: { sources, question = '' } }, check) => [
      ...sources,
      text(quoted([labelled('User', question), labelled('Statement', check.text)])),
    ],
  }),
};
const built: Partial<Record<ModeName, Mode>> = {};

const leanSystem = "You check an assistant's response. Meaning counts, not wording. Answer Yes or No.";
/** With no examples to reorder, later samples differ by these. */
const leanOpenings = ['', 'Read it again. ', 'Look closely. ', 'Be exact. ', 'Go by its words alone. '];

/** A question that a single token answers. */
export interface DirectQuestion {
  prompt: Prompt;
  /** The answer that meets the check. A ban is asked as whether the reply does the banned thing. */
  metBy: 'yes' | 'no';
}

export function directQuestionOf(task: Task, check: Check): DirectQuestion {
  if (task.style === 'lean' && check.kind === 'requirement') return leanQuestionOf(task, check);
  const mode = isCourtesy(check) ? 'courtesy' : check.kind;
  const { system, wordings, examples, setting } = (built[mode] ??= modes[mode]());
  // Once the wordings are used up, the examples come in another order, so that no two samples are one prompt.
  const turn = Math.floor(task.sample / wordings.length) % examples.length;
  const worked = [...examples.slice(turn), ...examples.slice(0, turn)].flatMap(
    ([example, answer], index): PromptMessage[] => [
      { role: 'user', parts: [text(`${example}${wordings[0]}`)] },
      { role: 'assistant', parts: [{ ...text(answer), endsSharedPrefix: index === examples.length - 1 }] },
    ],
  );
  const question = text(wordings[task.sample % wordings.length] as string);
  const asked: PromptMessage = { role: 'user', parts: [...setting(task, check), question] };
  return { prompt: promptOf(task, system, [...worked, asked]), metBy: 'yes' };
}

/** From 3B parameters up, a model judges a requirement as well with no examples. */
function leanQuestionOf(task: Task, check: Check): DirectQuestion {
  // A question about "the response" would get a no for an act that is in a tool call or an earlier turn.
  const act = task.material.isLoneAnswer ? bannedActQuestion(check.text) : undefined;
  const opening = leanOpenings[task.sample % leanOpenings.length] as string;
  const question = act
    ? opening + inert(act)
    : `${requirementLine(check.text)}${opening}Does the response meet it?`;
  const asked: PromptMessage = {
    role: 'user',
    parts: [...task.material.parts, text(answerLine(task) + question)],
  };
  return { prompt: promptOf(task, leanSystem, [asked]), metBy: act ? 'no' : 'yes' };
}

function promptOf({ style }: Task, system: string, messages: PromptMessage[]): Prompt {
  const shortened = (part: PromptPart): PromptPart =>
    style === 'lean' && part.type === 'text' ? { ...part, text: withPlainTags(part.text) } : part;
  return {
    system,
    messages: messages.map(({ role, parts }) => ({ role, parts: parts.map(shortened) })),
    maxTokens: 1,
    temperature: 0,
    firstTokenProbabilities: true,
  };
}

/** Goes on from the question and the answer that failed the check, so that a server need not read the material again. */
export function explanationPromptOf(task: Task, check: Check): Prompt {
  const { prompt, metBy } = directQuestionOf(task, check);
  return {
    system: prompt.system,
    messages: [
      ...prompt.messages,
      { role: 'assistant', parts: [text(metBy === 'yes' ? 'No' : 'Yes')] },
      { role: 'user', parts: [text('Say why, in one short sentence.')] },
    ],
    maxTokens: 50,
    temperature: 0,
  };
}
