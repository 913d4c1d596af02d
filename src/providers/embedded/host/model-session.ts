import type { LlamaContextSequence, Token } from 'node-llama-cpp';
import { JudgeError, messageOf } from '../../../records/errors.js';
import type { Prompt, ProviderReply } from '../../../records/provider.js';
import { generate } from './generate.js';
import type { LoadedModel } from './load-model.js';

/** A context's memory is taken up front, so it starts small and doubles when a prompt needs it. */
const smallestContext = 2048;
const shortestSavedPrefix = 64;
/** Cancellation is noticed between batches. */
const batchSize = { cpu: 256, gpu: 512 };

/** A loaded model and what it has read so far. It answers one prompt at a time. */
export class ModelSession {
  private sequence?: LlamaContextSequence;

  constructor(private readonly loaded: LoadedModel) {}

  async complete(prompt: Prompt, signal: AbortSignal): Promise<ProviderReply> {
    const { tokens, fixedLength } = this.loaded.tokenize(prompt);
    const sequence = await this.sequenceFor(tokens.length, prompt.maxTokens);
    const { tokenMeter } = sequence;
    const before = tokenMeter.usedInputTokens;

    const fixed = tokens.slice(0, fixedLength);
    const { prefixes } = this.loaded;
    const held = sequence.compareContextTokens(fixed).firstDifferentIndex;
    if (fixed.length - held >= shortestSavedPrefix && !(await prefixes.restore(sequence, fixed))) {
      await sequence.evaluateWithoutGeneratingNewTokens(await readUpToLastBatch(sequence, fixed, signal));
      await prefixes.save(sequence);
    }

    const unread = await readUpToLastBatch(sequence, tokens, signal);
    const cachedInputTokens = Math.max(
      0,
      tokens.length - unread.length - (tokenMeter.usedInputTokens - before),
    );
    const reply = await generate(this.loaded, sequence, unread, prompt, signal);
    return { ...reply, usage: { ...reply.usage, inputTokens: tokens.length, cachedInputTokens } };
  }

  private async sequenceFor(promptLength: number, maxTokens: number): Promise<LlamaContextSequence> {
    const { model } = this.loaded;
    // The runtime keeps one place free, and a reply needs at least one more.
    if (promptLength + 2 > model.trainContextSize) {
      throw new JudgeError(
        'CONTEXT_EXCEEDED',
        `The prompt has ${promptLength.toLocaleString('en')} tokens, and this model's context size is ${model.trainContextSize.toLocaleString('en')}. Judge less material at once, or choose a model with a larger context.`,
      );
    }
    const wanted = Math.max(smallestContext, promptLength + maxTokens + 1);
    const contextSize = Math.min(2 ** Math.ceil(Math.log2(wanted)), model.trainContextSize);
    if (this.sequence && this.sequence.contextSize >= contextSize) return this.sequence;

    await this.sequence?.context.dispose();
    this.sequence = undefined;
    try {
      const context = await model.createContext({
        contextSize,
        batchSize: batchSize[model.llama.gpu ? 'gpu' : 'cpu'],
      });
      return (this.sequence = context.getSequence());
    } catch (cause) {
      throw new JudgeError(
        'CONTEXT_EXCEEDED',
        `There is no memory for a context size of ${contextSize.toLocaleString('en')} tokens (${messageOf(cause)}). Judge less material at once, or choose a smaller model.`,
        { cause },
      );
    }
  }
}

/** Keeps the opening that `sequence` shares with `tokens`, reads on, and returns the last batch unread. */
async function readUpToLastBatch(
  sequence: LlamaContextSequence,
  tokens: Token[],
  signal: AbortSignal,
): Promise<Token[]> {
  await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
  for (;;) {
    signal.throwIfAborted();
    const end = sequence.nextTokenIndex + sequence.context.batchSize;
    const batch = tokens.slice(sequence.nextTokenIndex, end);
    if (end >= tokens.length) return batch;
    await sequence.evaluateWithoutGeneratingNewTokens(batch);
  }
}
