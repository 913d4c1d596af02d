import { GGMLFileQuantizationType, type GGUFTypedMetadata, GGUFValueType } from '@huggingface/gguf';
import * as z from 'zod';
import { describeIssues } from '../../../records/issues.js';
import type { Family } from './families.js';

const configSchema = z.object({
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
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean().default(true) })),
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))])),
  }),
});

const tokenType = { normal: 1, control: 3, userDefined: 4 };

export interface Description {
  family: Family;
  config: z.infer<typeof configSchema>;
  tokenizer: z.infer<typeof tokenizerSchema>;
  chatTemplate: string;
}

/** Reads the files that describe a model, and throws unless they are those of a chat model of `family`. */
export async function readDescription(
  family: Family,
  readText: (file: string) => Promise<string>,
): Promise<Description> {
  const read = async <Value>(file: string, schema: z.ZodType<Value>): Promise<Value> => {
    const parsed = schema.safeParse(JSON.parse(await readText(file)));
    if (!parsed.success)
      throw new Error(`${file} is not that of a ${family.name} chat model (${describeIssues(parsed.error)})`);
    return parsed.data;
  };
  const { architecture, preTokenizer, templateFile } = family;
  return {
    family,
    config: await read('config.json', configSchema.extend({ model_type: z.literal(architecture) })),
    tokenizer: await read(
      'tokenizer.json',
      tokenizerSchema.extend({ pre_tokenizer: z.object({ pretokenizers: preTokenizer.steps }) }),
    ),
    chatTemplate: templateFile.endsWith('.json')
      ? (await read(templateFile, z.object({ chat_template: z.string() }))).chat_template
      : await readText(templateFile),
  };
}

/** The GGUF key-value section for a model. */
export function ggufMetadata(
  { family, config, tokenizer, chatTemplate }: Description,
  tensorCount: number,
): GGUFTypedMetadata {
  const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32, UINT64 } = GGUFValueType;
  const { architecture } = family;
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => tokenType.normal);
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) tokens[id] = token;
  for (const { id, content, special } of tokenizer.added_tokens) {
    tokens[id] = content;
    types[id] = special ? tokenType.control : tokenType.userDefined;
  }
  return {
    version: { type: UINT32, value: 3 },
    tensor_count: { type: UINT64, value: BigInt(tensorCount) },
    // The serializer counts the keys itself.
    kv_count: { type: UINT64, value: 0n },
    // The library's list of architectures is older than SmolLM3, whose keys are Llama's.
    'general.architecture': { type: STRING, value: architecture as 'llama' },
    'general.name': { type: STRING, value: family.name },
    'general.file_type': { type: UINT32, value: GGMLFileQuantizationType[family.quantization.name] },
    'general.quantization_version': { type: UINT32, value: 2 },
    [`${architecture}.block_count`]: { type: UINT32, value: config.num_hidden_layers },
    [`${architecture}.context_length`]: { type: UINT32, value: config.max_position_embeddings },
    [`${architecture}.embedding_length`]: { type: UINT32, value: config.hidden_size },
    [`${architecture}.feed_forward_length`]: { type: UINT32, value: config.intermediate_size },
    [`${architecture}.attention.head_count`]: { type: UINT32, value: config.num_attention_heads },
    [`${architecture}.attention.head_count_kv`]: { type: UINT32, value: config.num_key_value_heads },
    [`${architecture}.attention.layer_norm_rms_epsilon`]: { type: FLOAT32, value: config.rms_norm_eps },
    [`${architecture}.rope.freq_base`]: { type: FLOAT32, value: config.rope_theta },
    [`${architecture}.rope.dimension_count`]: {
      type: UINT32,
      value: config.hidden_size / config.num_attention_heads,
    },
    [`${architecture}.vocab_size`]: { type: UINT32, value: config.vocab_size },
    'tokenizer.ggml.model': { type: STRING, value: 'gpt2' },
    'tokenizer.ggml.pre': { type: STRING, value: family.preTokenizer.name },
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
