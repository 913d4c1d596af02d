import type { Check } from '../../records/cache-entry.js';
import type { Prompt, PromptMessage, PromptPart } from '../../records/provider.js';
import { inert, labelled, quoted } from '../material.js';
import { referenceExamples, requirementExamples, statementExamples } from './direct-examples.js';
import type { Task } from './grader.js';

/** The worked examples use the first wording, and each later sample asks with the next. */
const wordings = ['Yes or no?', 'Is that so?', 'True of it?', 'Does that hold?', 'Is that right?'];

interface Mode {
  system: string;
  /** Pairs of a question and its answer. */
  examples: PromptMessage[][];
  question: (task: Task, check: Check, wording: string) => PromptPart[];
}

const text = (content: string): PromptPart => ({ type: 'text', text: content });

function worked(question: string, answer: string): PromptMessage[] {
  return [
    { role: 'user', parts: [text(question)] },
    { role: 'assistant', parts: [text(answer)] },
  ];
}

const exchange = (user: string, response: string): string =>
  quoted([labelled('User', user), labelled('Response', response)]);
const askRequirement = (requirement: string, wording = wordings[0]): string =>
  `Requirement: ${inert(requirement)}\n${wording}`;
const askReference = (reference: string, wording = wordings[0]): string =>
  `Correct answer: ${inert(reference)}\n${wording}`;
const askStatement = (statement: string, wording = wordings[0]): string =>
  `${quoted([labelled('Statement', statement)])}${wording}`;

const modes: Record<Check['kind'], Mode> = {
  requirement: {
    system: 'Decide whether the response meets the requirement. Answer yes or no.',
    examples: requirementExamples.map((example) =>
      worked(exchange(example.user, example.response) + askRequirement(example.requirement), example.answer),
    ),
    question: ({ material, referenceAnswer }, check, wording) => [
      ...material.parts,
      text(
        (referenceAnswer === undefined ? '' : `Reference answer: ${inert(referenceAnswer)}\n`) +
          askRequirement(check.text, wording),
      ),
    ],
  },
  reference: {
    system: 'Decide whether the response gives the correct answer. Answer yes or no.',
    examples: referenceExamples.map((example) =>
      worked(exchange(example.user, example.response) + askReference(example.reference), example.answer),
    ),
    question: ({ material, referenceAnswer }, _check, wording) => [
      ...material.parts,
      text(askReference(referenceAnswer ?? '', wording)),
    ],
  },
  statement: {
    system:
      'Decide whether the source supports the statement. Answer yes or no, or none if the statement claims no fact.',
    examples: statementExamples.map((example) =>
      worked(quoted([labelled('Source', example.source)]) + askStatement(example.statement), example.answer),
    ),
    question: ({ material }, check, wording) => [
      ...material.sources,
      text(askStatement(check.text, wording)),
    ],
  },
};

/** One check as a question that a single token answers. */
export function directPromptOf(task: Task, check: Check): Prompt {
  const { system, examples, question } = modes[check.kind];
  // Once the wordings are used up, the examples come in another order, so that no two samples are one prompt.
  const turn = Math.floor(task.sample / wordings.length) % examples.length;
  const shown = [...examples.slice(turn), ...examples.slice(0, turn)].flat();
  const last = shown.pop() as PromptMessage;
  return {
    system,
    messages: [
      ...shown,
      { ...last, parts: last.parts.map((part) => ({ ...part, endsSharedPrefix: true })) },
      { role: 'user', parts: question(task, check, wordings[task.sample % wordings.length] ?? '') },
    ],
    maxTokens: 1,
    temperature: 0,
    firstTokenProbabilities: true,
  };
}
