import { mkdir, writeFile } from 'node:fs/promises';
import * as z from 'zod';
import { recordedInputSchema, turnSchema } from '../src/records/input.js';

const spellings = (...words: string[]): z.ZodType => {
  const anyCase = words.map((word) => word.replace(/./g, (letter) => `[${letter}${letter.toUpperCase()}]`));
  return z.string().regex(new RegExp(`^\\s*(${anyCase.join('|')})\\s*$`));
};
// The editor completes the enum, and accepts the other spellings that the reader takes.
const label = z.union([z.enum(['pass', 'fail']), z.boolean(), spellings('pass', 'fail', 'true', 'false')]);
const text = z.union([z.string(), z.number()]);
const described = (schema: z.ZodType, description: string): z.ZodType =>
  schema.nullish().describe(description);

const fields = recordedInputSchema.shape;
// The editor completes a plain turn, and accepts the messages of any SDK.
const turn = z.union([z.looseObject(turnSchema.shape), z.looseObject({}), z.array(z.unknown())]);
const input = z.looseObject({
  userMessage: described(
    z.union([z.string(), z.looseObject({}), z.array(z.unknown())]),
    'What the user asked.',
  ),
  botResponse: described(z.unknown(), 'The reply that is judged: text, messages, or plain data as its JSON.'),
  conversation: described(z.array(turn), 'An exchange, whose last reply is judged.'),
  rubric: described(fields.rubric, 'What the reply must do: a list of requirements, or prose.'),
  referenceAnswer: described(fields.referenceAnswer, 'A right answer, compared in substance.'),
  context: described(fields.context, 'Sources that must support every claim in the reply.'),
  image: described(fields.image, 'The image that is judged: a path relative to this file, or a data URI.'),
  referenceImage: described(fields.referenceImage, 'The image that it must match.'),
  minScore: described(
    z.union([z.number().min(0).max(100), z.string().regex(/^\s*\d+(\.\d+)?\s*$/)]),
    'The score that passes, 0 to 100. Without it, every requirement must be met.',
  ),
  strict: described(fields.strict, 'Judges two images in both orders.'),
});

const cases = z.array(
  z
    .looseObject({
      id: described(
        z.unknown(),
        'Names the case for good. Keep the one that a harvest wrote, so that an edited case is not harvested again.',
      ),
      name: described(text, 'What reports call this case.'),
      expected: label.describe('The verdict that a person gives.'),
      input: input.describe('What is judged, and against what.'),
      reviewed: described(
        z.union([z.boolean(), spellings('true', 'false', 'yes', 'no')]),
        'Set it to true once you have checked the label. Until then the case counts in no figure.',
      ),
      requirements: described(
        z.array(label.nullable()),
        'Whether each rubric item is met, or null for one with no label.',
      ),
      tags: described(z.union([z.array(text), text]), 'Agreement is also reported for each tag.'),
      note: described(z.unknown(), 'Why the label is what it is. The judge never sees it.'),
      judgeSaid: described(
        label,
        'The verdict when the case was harvested. A label that differs from it counts as reviewed.',
      ),
      judgeReasoning: described(z.unknown(), "The judge's reasons when the case was harvested."),
      certainty: described(z.unknown(), 'How far that verdict was from going the other way, 0 to 1.'),
      source: described(z.unknown(), 'The test that the case came from.'),
    })
    .meta({
      defaultSnippets: [
        {
          label: 'New case',
          body: {
            name: '$1',
            expected: '${2|pass,fail|}',
            input: { userMessage: '$3', botResponse: '$4', rubric: ['$5'] },
          },
        },
      ],
    }),
);

const labelledBy = described(
  z.union([z.literal('model'), z.unknown()]),
  'With "model", a case is shown as model-labelled until it has "reviewed": true.',
);

/** Writes the JSON Schema that gives datasets their validation and completion in an editor. */
export async function writeDatasetSchema(): Promise<void> {
  const schema = z.toJSONSchema(z.union([z.looseObject({ labelledBy, cases }), cases]), {
    target: 'draft-7',
  });
  const whole = { title: 'Judge Lens dataset', allowComments: true, allowTrailingCommas: true, ...schema };
  await mkdir('dist/schemas', { recursive: true });
  await writeFile('dist/schemas/dataset.schema.json', `${JSON.stringify(whole)}\n`);
}
