import { findNodeAtLocation, type Node } from 'jsonc-parser';
import * as z from 'zod';
import { isStarterCase } from '../setup/starter-dataset.js';

const wordSchema = (yes: string, no: string, message: string): z.ZodType<boolean> =>
  z.union(
    [
      z.boolean(),
      z
        .string()
        .trim()
        .pipe(z.stringbool({ truthy: [yes, 'true'], falsy: [no, 'false'] })),
    ],
    message,
  );
const verdict = wordSchema('pass', 'fail', 'must be "pass" or "fail"');
const text = z.union([z.string(), z.number().transform(String)], 'must be text');

/** A case's own fields, in every spelling that has one clear meaning. Other keys are the user's business. */
export const writtenCaseSchema = z.object({
  name: text.nullish(),
  input: z.record(
    z.string(),
    z.unknown(),
    'must be an object with the response and what to judge it against',
  ),
  expected: verdict,
  reviewed: wordSchema('yes', 'no', 'must be true or false').nullish(),
  requirements: z.array(wordSchema('pass', 'fail', 'must be true, false or null').nullable()).nullish(),
  tags: z.union([z.array(text), text.transform((tag) => [tag])], 'must be a list of texts').nullish(),
  judgeSaid: verdict.nullish(),
  // No figure rests on these, so a file that uses the same keys for something else still loads.
  id: text.optional().catch(undefined),
  note: text.optional().catch(undefined),
  judgeReasoning: z.string().optional().catch(undefined),
  certainty: z.number().optional().catch(undefined),
  source: z.string().optional().catch(undefined),
});
export type WrittenCase = z.infer<typeof writtenCaseSchema>;

/** A drafted label counts once a person has confirmed it, or changed it from what the judge said. */
export function isReviewed({ reviewed, expected, judgeSaid }: WrittenCase): boolean {
  if (typeof judgeSaid !== 'boolean') return reviewed ?? true;
  return reviewed === true || expected !== judgeSaid;
}

/** A starter case, or one in a file that says `"labelledBy": "model"`, which nobody has marked as reviewed. */
export function isModelLabelled(written: WrittenCase, node: Node): boolean {
  if (typeof written.reviewed === 'boolean' || typeof written.judgeSaid === 'boolean') return false;
  const root = node.parent?.parent?.parent;
  return (root && findNodeAtLocation(root, ['labelledBy'])?.value === 'model') || isStarterCase(written);
}
