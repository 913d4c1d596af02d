import { GGMLQuantizationType } from '@huggingface/gguf';
import type { Description } from './metadata.js';
import { blockLength, q8, toFloat32 } from './quantize.js';
import type { SourceTensor } from './safetensors.js';

const ggufNames = new Map([
  ['model.embed_tokens', 'token_embd'],
  ['model.norm', 'output_norm'],
  ['lm_head', 'output'],
  ['input_layernorm', 'attn_norm'],
  ['self_attn.q_proj', 'attn_q'],
  ['self_attn.k_proj', 'attn_k'],
  ['self_attn.v_proj', 'attn_v'],
  ['self_attn.o_proj', 'attn_output'],
  ['post_attention_layernorm', 'ffn_norm'],
  ['mlp.gate_proj', 'ffn_gate'],
  ['mlp.up_proj', 'ffn_up'],
  ['mlp.down_proj', 'ffn_down'],
]);

const rowsPerChunk = 256;

/** A tensor as GGUF holds it. */
export interface TargetTensor {
  name: string;
  /** Columns, then rows. */
  dimensions: number[];
  type: GGMLQuantizationType;
  bytes: number;
  /** The data, a few rows at a time. */
  chunks(): AsyncGenerator<ArrayBufferLike>;
}

/** Norms become 32-bit floats, and matrices are quantized. */
export function convertTensor(source: SourceTensor, { config, family }: Description): TargetTensor {
  const [, layer, role = ''] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(source.name) ?? [];
  const ggufRole = ggufNames.get(role);
  const dimensions = source.shape.toReversed();
  const [columns = 0, rows] = dimensions;
  if (!ggufRole || columns % blockLength !== 0)
    throw new Error(`${family.name} has no tensor like ${source.name}`);
  const name = `${layer === undefined ? '' : `blk.${layer}.`}${ggufRole}.weight`;

  if (rows === undefined) {
    return {
      name,
      dimensions,
      type: GGMLQuantizationType.F32,
      bytes: columns * 4,
      async *chunks() {
        yield toFloat32(await source.read(0, columns)).buffer;
      },
    };
  }
  const rotary = ggufRole === 'attn_q' || ggufRole === 'attn_k';
  const step = rotary ? config.hidden_size / config.num_attention_heads : rowsPerChunk;
  // The embeddings also give each token's probability, so they keep the finer steps.
  const quantization = layer === undefined ? q8 : family.quantization;
  return {
    name,
    dimensions,
    type: GGMLQuantizationType[quantization.name],
    bytes: ((rows * columns) / blockLength) * quantization.blockBytes,
    async *chunks() {
      for (let row = 0; row < rows; row += step) {
        const bits = await source.read(row * columns, Math.min(step, rows - row) * columns);
        yield quantization.pack(toFloat32(rotary ? interleaveHalves(bits, columns) : bits)).buffer;
      }
    },
  };
}

/** Transformers rotates a head's first half against its second, where llama.cpp rotates neighbouring rows. */
function interleaveHalves(head: Uint16Array, columns: number): Uint16Array {
  const rows = head.length / columns;
  const interleaved = new Uint16Array(head.length);
  for (let row = 0; row < rows; row++) {
    const from = (row % 2) * (rows / 2) + Math.floor(row / 2);
    interleaved.set(head.subarray(from * columns, (from + 1) * columns), row * columns);
  }
  return interleaved;
}
