const width = 64;
const vocabulary = ['<|im_start|>', '<|im_end|>', 'a', 'b', 'ab'];

const shapes = {
  'model.embed_tokens.weight': [vocabulary.length, width],
  'model.layers.0.input_layernorm.weight': [width],
  'model.layers.0.self_attn.q_proj.weight': [width, width],
  'model.layers.0.self_attn.k_proj.weight': [width / 2, width],
  'model.layers.0.self_attn.v_proj.weight': [width / 2, width],
  'model.layers.0.mlp.up_proj.weight': [288, width],
  'model.norm.weight': [width],
};

/** Whole numbers that bfloat16 holds exactly, and that tell the rows apart. */
export const valueAt = (row: number, column: number) =>
  column % 32 === 0 ? 127 : ((row + column) % 200) - 100;

function safetensors(tensors: [string, number[]][]) {
  const header = { __metadata__: { format: 'pt' } };
  let offset = 0;
  const data = tensors.map(([name, shape]) => {
    const floats = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) =>
      valueAt(Math.floor(index / width), index % width),
    );
    const bits = Uint16Array.from(new Uint32Array(floats.buffer), (word) => word >>> 16);
    header[name] = { dtype: 'BF16', shape, data_offsets: [offset, (offset += bits.byteLength)] };
    return Buffer.from(bits.buffer);
  });
  const headerText = Buffer.from(JSON.stringify(header));
  const headerLength = Buffer.from(BigUint64Array.of(BigInt(headerText.length)).buffer);
  return Buffer.concat([headerLength, headerText, ...data]);
}

/** The files of a repository with two heads, shaped as its name says and keyed as the loopback hub wants them. */
export function tinyRepository(repository: string, config = {}) {
  const tensors = Object.entries(shapes);
  const isSmolLm3 = repository.includes('SmolLM3');
  return {
    ...(isSmolLm3
      ? {
          [`${repository}/model-00001-of-00002.safetensors`]: safetensors(tensors.slice(0, 3)),
          [`${repository}/model-00002-of-00002.safetensors`]: safetensors(tensors.slice(3)),
          [`${repository}/chat_template.jinja`]: '{{ messages }}',
        }
      : {
          [`${repository}/model.safetensors`]: safetensors(tensors),
          [`${repository}/tokenizer_config.json`]: JSON.stringify({ chat_template: '{{ messages }}' }),
        }),
    [`${repository}/tokenizer.json`]: JSON.stringify({
      added_tokens: vocabulary
        .slice(0, 2)
        .map((content, id) => ({ id, content, special: !isSmolLm3 || id === 0 })),
      pre_tokenizer: { pretokenizers: [{ type: isSmolLm3 ? 'Split' : 'Digits' }, { type: 'ByteLevel' }] },
      model: { vocab: Object.fromEntries(vocabulary.map((token, id) => [token, id])), merges: [['a', 'b']] },
    }),
    [`${repository}/config.json`]: JSON.stringify({
      model_type: isSmolLm3 ? 'smollm3' : 'llama',
      hidden_size: width,
      intermediate_size: 288,
      max_position_embeddings: 512,
      num_attention_heads: 2,
      num_key_value_heads: 1,
      num_hidden_layers: 1,
      rms_norm_eps: 1e-5,
      rope_theta: 1000,
      vocab_size: vocabulary.length,
      bos_token_id: 0,
      eos_token_id: 1,
      ...config,
    }),
  };
}
