import type { GbnfJsonObjectSchema, LlamaContextSequence, Token } from 'node-llama-cpp';
import type { Prompt, ProviderReply } from '../../../records/provider.js';
import { tryParseJson } from '../../try-parse-json.js';
import { grammarSchema } from './grammar-schema.js';
import type { LoadedModel } from './load-model.js';

const likeliestTokens = 20;

/** Writes the reply. `sequence` holds all of the prompt but `unread`, its last few tokens. */
export async function generate(
  loaded: LoadedModel,
  sequence: LlamaContextSequence,
  unread: Token[],
  prompt: Prompt,
  signal: AbortSignal,
): Promise<ProviderReply> {
  if (!prompt.firstTokenProbabilities) return sample(loaded, sequence, unread, prompt, signal);

  // Only greedy sampling leaves the whole vocabulary's probabilities as the model gave them.
  const last = unread.at(-1) as Token;
  const results = await sequence.controlledEvaluate([
    ...unread.slice(0, -1),
    [last, { generateNext: { token: true, probabilities: true } }],
  ]);
  const { token, probabilities = [] } = results.at(-1)?.next ?? {};
  const firstToken: NonNullable<ProviderReply['firstToken']> = [];
  for (const [candidate, probability] of probabilities) {
    if (
      firstToken.push({ token: loaded.model.detokenize([candidate], true), probability }) === likeliestTokens
    )
      break;
  }
  if (prompt.maxTokens === 1 && prompt.temperature === 0 && !prompt.schema) {
    const ended = loaded.model.isEogToken(token ?? undefined);
    return {
      text: ended ? '' : (firstToken[0]?.token ?? ''),
      stop: ended ? 'end' : 'length',
      firstToken,
      usage: { outputTokens: 1 },
    };
  }
  await sequence.eraseContextTokenRanges([
    { start: sequence.nextTokenIndex - 1, end: sequence.nextTokenIndex },
  ]);
  return { ...(await sample(loaded, sequence, [last], prompt, signal)), firstToken };
}

async function sample(
  { runtime, model }: LoadedModel,
  sequence: LlamaContextSequence,
  unread: Token[],
  { schema, maxTokens, temperature, seed }: Prompt,
  signal: AbortSignal,
): Promise<ProviderReply> {
  const grammar =
    schema &&
    (await model.llama.createGrammarForJsonSchema(grammarSchema(schema) as unknown as GbnfJsonObjectSchema));
  // Past the end of the context, the runtime would make room by forgetting the start of the prompt.
  const room = Math.min(maxTokens, sequence.contextSize - 1 - sequence.nextTokenIndex - unread.length);
  const written: Token[] = [];
  const reply = (stop: ProviderReply['stop']): ProviderReply => ({
    text: model.detokenize(written),
    stop,
    usage: { outputTokens: written.length },
  });

  for await (const token of sequence.evaluate(unread, {
    temperature,
    seed,
    grammarEvaluationState: grammar && new runtime.LlamaGrammarEvaluationState({ model, grammar }),
  })) {
    signal.throwIfAborted();
    written.push(token);
    // The grammar asks for endless line breaks after the value, so the value's end is the reply's.
    if (
      grammar &&
      /[}\]\n]/.test(model.detokenize([token])) &&
      tryParseJson(model.detokenize(written)) !== undefined
    )
      break;
    if (written.length >= room) return reply('length');
  }
  return reply('end');
}
