import * as z from 'zod';
import type { JudgeModel } from '../../providers/judge-model.js';
import type { Prompt } from '../../records/provider.js';
import { cacheKey } from '../../store/cache.js';
import { askForJson } from '../grading/json-reply.js';
import type { Judgement } from '../judgement.js';
import { replayOrAsk } from '../replay.js';
import { isFaithfulSplit } from './faithful-split.js';
import { sentencesOf } from './sentences.js';
import { writtenListOf } from './written-list.js';

const splitSchema = z.strictObject({ requirements: z.array(z.string()) });

const splitInstructions = `Split the rubric into its separate requirements, each of which can be answered yes or no alone.
Use only the rubric's own words, in their order. Repeat the subject, the verb, a "not" or a condition on every requirement that it governs. Add nothing and drop nothing. Keep alternatives ("A or B") in one requirement. A rubric with one requirement stays as it is.
Reply with JSON alone: {"requirements": ["…"]}`;

/** Plain English with none of these holds one requirement, and is not worth a call. */
const mayHoldSeveral =
  /[,;&\n]|[.!?]\s+\S|[^ -~]|\b(?:and|but|n?or|also|plus|then|while|well|und|et|y|e|en)\b/i;

/** A sentence that opens like this qualifies the one before it. */
const qualifier =
  /^(?:or|then|afterwards|after that|instead|unless|except|otherwise|if (?:so|not)|for (?:example|instance)|e\.g|i\.e|that is|such as)\b/i;

/**
 * The requirements of a rubric, fixed before any material is seen. Prose is split by the first of
 * `splitters` that can answer, or by code when the judges are too small to be asked.
 */
export async function requirementsOf(
  rubric: string | string[],
  splitters: readonly JudgeModel[],
  judgement: Judgement,
): Promise<string[]> {
  if (Array.isArray(rubric)) return rubric;
  const prose = rubric.trim();
  if (!mayHoldSeveral.test(prose)) return writtenListOf(prose) ?? [prose];
  return (
    writtenListOf(rubric) ??
    (splitters.length > 0 ? splitByModel(prose, splitters, judgement) : splitByCode(prose))
  );
}

function splitByCode(prose: string): string[] {
  const requirements: string[] = [];
  const sentences = sentencesOf(prose.replace(/\s+/g, ' '));
  // After a colon, semicolons part the items of a list, which mean nothing without its opening.
  const pieces = sentences.flatMap((sentence) =>
    /:\s.*;/.test(sentence) ? sentence : sentence.split(/;\s|；/),
  );
  for (const piece of pieces.map((text) => text.trim()).filter((text) => text !== '')) {
    const inOpenQuote = (requirements.at(-1)?.match(/["“”]/g)?.length ?? 0) % 2 === 1;
    const continues = requirements.length > 0 && (inOpenQuote || qualifier.test(piece));
    requirements.push(continues ? `${requirements.pop()} ${piece}` : piece);
  }
  return requirements.length > 0 ? requirements : [prose];
}

async function splitByModel(
  rubric: string,
  splitters: readonly JudgeModel[],
  judgement: Judgement,
): Promise<string[]> {
  const prompt: Prompt = {
    system: splitInstructions,
    messages: [{ role: 'user', parts: [{ type: 'text', text: `Rubric:\n${rubric}` }] }],
    schema: {
      type: 'object',
      properties: { requirements: { type: 'array', items: { type: 'string' } } },
      required: ['requirements'],
      additionalProperties: false,
    },
    maxTokens: 400 + Math.min(rubric.length, 4000),
    temperature: 0,
  };
  // No model is in the key: every judge of a rubric answers the same checklist, so their votes can be compared.
  // A re-judge keeps the split too, or the denominator would wander.
  const keepingSplit: Judgement = {
    ...judgement,
    cache: judgement.cache === 'refresh' ? 'on' : judgement.cache,
  };
  const { entry } = await replayOrAsk(keepingSplit, {
    key: cacheKey('split', rubric),
    describe: 'the checklist of this rubric',
    ask: async (signal) => {
      const errors: unknown[] = [];
      for (const model of splitters) {
        try {
          const { requirements } = await askForJson(
            { model, signal, costs: judgement.costs },
            prompt,
            (value) => splitSchema.parse(value),
          );
          const faithful = requirements.length > 1 && isFaithfulSplit(rubric, requirements);
          return {
            kind: 'split',
            rubric,
            requirements: faithful ? requirements.map((text) => text.trim()) : [rubric],
          };
        } catch (error) {
          errors.push(error);
        }
      }
      throw errors[0];
    },
  });
  return entry.requirements;
}
