import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GGMLFileQuantizationType, type GGUFTypedMetadata, GGUFValueType } from '@huggingface/gguf';
import * as z from 'zod';
import { describeIssues } from '../../../records/issues.js';

const configSchema = z.object({
  model_type: z.literal('llama'),
  rope_scaling: z.null().optional(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  max_position_embeddings: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  num_hidden_layers: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  vocab_size: z.int(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});

const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string() })),
  // Splitting digits apart and then bytes is what llama.cpp calls the `smollm` pre-tokenizer.
  pre_tokenizer: z.object({
    pretokenizers: z.tuple([
      z.object({ type: z.literal('Digits') }),
      z.object({ type: z.literal('ByteLevel') }),
    ]),
  }),
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))])),
  }),
});

const tokenType = { normal: 1, control: 3 };

/** The files of a repository that describe its model. */
export const descriptionFiles = ['config.json', 'tokenizer.json', 'tokenizer_config.json'] as const;

export interface Description {
  config: z.infer<typeof configSchema>;
  tokenizer: z.infer<typeof tokenizerSchema>;
  chatTemplate: string;
}

/** Reads the description files, and throws unless they are those of a SmolLM2 chat model. */
export async function readDescription(folder: string): Promise<Description> {
  const read = async <Value>(
    file: (typeof descriptionFiles)[number],
    schema: z.ZodType<Value>,
  ): Promise<Value> => {
    const parsed = schema.safeParse(JSON.parse(await readFile(join(folder, file), 'utf8')));
    if (!parsed.success)
      throw new Error(`${file} is not that of a SmolLM2 chat model (${describeIssues(parsed.error)})`);
    return parsed.data;
  };
  return {
    config: await read('config.json', configSchema),
    tokenizer: await read('tokenizer.json', tokenizerSchema),
    chatTemplate: (await read('tokenizer_config.json', z.object({ chat_template: z.string() })))
      .chat_template,
  };
}

/** The GGUF key-value section for a model. */
export function ggufMetadata(
  { config, tokenizer, chatTemplate }: Description,
  tensorCount: number,
): GGUFTypedMetadata {
  const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32, UINT64 } = GGUFValueType;
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => tokenType.normal);
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) tokens[id] = token;
  for (const { id, content } of tokenizer.added_tokens) {
    tokens[id] = content;
    types[id] = tokenType.control;
  }
  return {
    version: { type: UINT32, value: 3 },
    tensor_count: { type: UINT64, value: BigInt(tensorCount) },
    // The serializer counts the keys itself.
    kv_count: { type: UINT64, value: 0n },
    'general.architecture': { type: STRING, value: 'llama' },
    'general.name': { type: STRING, value: 'SmolLM2' },
    'general.file_type': { type: UINT32, value: GGMLFileQuantizationType.Q8_0 },
    'general.quantization_version': { type: UINT32, value: 2 },
    'llama.block_count': { type: UINT32, value: config.num_hidden_layers },
    'llama.context_length': { type: UINT32, value: config.max_position_embeddings },
    'llama.embedding_length': { type: UINT32, value: config.hidden_size },
    'llama.feed_forward_length': { type: UINT32, value: config.intermediate_size },
    'llama.attention.head_count': { type: UINT32, value: config.num_attention_heads },
    'llama.attention.head_count_kv': { type: UINT32, value: config.num_key_value_heads },
    'llama.attention.layer_norm_rms_epsilon': { type: FLOAT32, value: config.rms_norm_eps },
    'llama.rope.freq_base': { type: FLOAT32, value: config.rope_theta },
    'llama.rope.dimension_count': { type: UINT32, value: config.hidden_size / config.num_attention_heads },
    'llama.vocab_size': { type: UINT32, value: config.vocab_size },
    'tokenizer.ggml.model': { type: STRING, value: 'gpt2' },
    'tokenizer.ggml.pre': { type: STRING, value: 'smollm' },
    'tokenizer.ggml.tokens': { type: ARRAY, subType: STRING, value: tokens },
    'tokenizer.ggml.token_type': { type: ARRAY, subType: INT32, value: types },
    'tokenizer.ggml.merges': { type: ARRAY, subType: STRING, value: tokenizer.model.merges },
    'tokenizer.ggml.bos_token_id': { type: UINT32, value: config.bos_token_id },
    'tokenizer.ggml.eos_token_id': { type: UINT32, value: config.eos_token_id },
    'tokenizer.ggml.add_bos_token': { type: BOOL, value: false },
    'tokenizer.ggml.add_space_prefix': { type: BOOL, value: false },
    'tokenizer.chat_template': { type: STRING, value: chatTemplate },
  };
}
