import type { Check } from '../../records/cache-entry.js';
import type { Prompt, PromptMessage, PromptPart } from '../../records/provider.js';
import { inert, labelled, quoted } from '../quoting.js';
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
    setting: ({ material, referenceAnswer }, check) => [
      ...material.parts,
      text(
        (referenceAnswer === undefined ? '' : `Reference answer: ${inert(referenceAnswer)}\n`) +
          requirementLine(check.text),
      ),
    ],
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

/** One check as a question that a single token answers. */
export function directPromptOf(task: Task, check: Check): Prompt {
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
  return {
    system,
    messages: [...worked, { role: 'user', parts: [...setting(task, check), question] }],
    maxTokens: 1,
    temperature: 0,
    firstTokenProbabilities: true,
  };
}
