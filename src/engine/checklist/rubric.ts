import * as z from 'zod';
import type { JudgeModel } from '../../providers/judge-model.js';
import type { Prompt } from '../../records/provider.js';
import { cacheKey } from '../../store/cache.js';
import { askForJson } from '../grading/json-reply.js';
import type { Judgement } from '../judgement.js';
import { replayOrAsk } from '../replay.js';
import { isFaithfulSplit } from './faithful-split.js';
import { atEveryJoint, atSemicolons, cutSentence, separateSentences } from './prose.js';
import { writtenListOf } from './written-list.js';

const splitSchema = z.strictObject({ requirements: z.array(z.string()) });

const splitInstructions = `Split the rubric into its separate requirements, each of which can be answered yes or no alone.
Use only the rubric's own words, in their order. Repeat the subject, the verb, a "not" or a condition on every requirement that it governs. Add nothing and drop nothing. Keep alternatives ("A or B") in one requirement. A rubric with one requirement stays as it is.
Reply with JSON alone: {"requirements": ["…"]}`;

/**
 * The requirements of a rubric, fixed before any material is seen. Prose is cut only where code can prove
 * it safe. Which of those cuts are meant is asked of the first of `splitters` that can answer, and when
 * the judges are too small to be asked, only sentences and semicolons are cut.
 */
export async function requirementsOf(
  rubric: string | string[],
  splitters: readonly JudgeModel[],
  judgement: Judgement,
): Promise<string[]> {
  if (Array.isArray(rubric)) return rubric;
  const list = writtenListOf(rubric);
  if (list) return list;
  const prose = rubric.trim();
  const sentences = separateSentences(prose);
  if (!sentences) return [prose];
  if (splitters.length === 0) return sentences.flatMap((sentence) => cutSentence(sentence, atSemicolons));
  const canBeCut = sentences.flatMap((sentence) => cutSentence(sentence, atEveryJoint)).length > 1;
  return canBeCut ? splitByModel(prose, sentences, splitters, judgement) : [prose];
}

async function splitByModel(
  rubric: string,
  sentences: readonly string[],
  splitters: readonly JudgeModel[],
  judgement: Judgement,
): Promise<string[]> {
  const checked = (split: string[]): string[] =>
    split.length > 1 && isFaithfulSplit(sentences, split) ? split.map((text) => text.trim()) : [rubric];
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
          return { kind: 'split', rubric, requirements: checked(requirements) };
        } catch (error) {
          errors.push(error);
        }
      }
      throw errors[0];
    },
  });
  // An earlier release, or a person, may have written the cached split.
  return checked(entry.requirements);
}
