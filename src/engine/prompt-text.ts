import { imageFields } from '../records/input.js';
import type { Prompt } from '../records/provider.js';
import type { Verdict, Vote } from '../records/verdict.js';
import { viewsOf } from './checklist-vote.js';
import { withKinds } from './checklist/stored-kinds.js';
import { graders } from './grading/graders.js';

/** A prompt as people read it. */
export function promptText({ system, messages }: Prompt): string {
  const turns = messages.map(
    ({ role, parts }) =>
      `[${role}]\n${parts.map((part) => (part.type === 'text' ? part.text : '(image)\n')).join('')}`,
  );
  return [`[system]\n${system}`, ...turns].join('\n\n');
}

/** The prompts behind one vote of a verdict, a text per call. */
export function promptsOf(
  verdict: Verdict,
  vote: Vote | undefined = verdict.votes.find(({ grading }) => grading),
): string[] {
  if (verdict.prompt !== undefined) return [verdict.prompt];
  if (!vote?.grading) return [];
  const input = { ...verdict.input };
  // Only their places are shown, so the stored files need not be read.
  for (const field of imageFields) if (input[field]) input[field] = 'data:image/png;base64,';
  const task = {
    checklist: withKinds(verdict.criteria, input).map(({ kind, criterion }) => ({ kind, text: criterion })),
    referenceAnswer: input.referenceAnswer,
    sample: vote.sample,
    style: vote.style,
  };
  const grader = graders[vote.grading];
  return viewsOf(input).flatMap((material) => grader.prompts({ ...task, material }).map(promptText));
}
