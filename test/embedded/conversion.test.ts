import { readFileSync } from 'node:fs';
import { gguf, GGMLQuantizationType } from '@huggingface/gguf';
import { getFloat16 } from '@petamoriken/float16';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { q4, q8 } from '../../src/providers/embedded/convert/quantize.js';
import { hubProject } from './hub-project.js';
import { tinyRepository, valueAt } from './tiny-model.js';

const repository = 'acme/SmolLM2-1M-Instruct';

function fromQ8(bytes: ArrayBufferView, count: number) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return Array.from({ length: count }, (_, index) => {
    const block = Math.floor(index / 32) * 34;
    return getFloat16(view, block, true) * view.getInt8(block + 2 + (index % 32));
  });
}

function fromQ4(bytes: ArrayBufferView, count: number) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return Array.from({ length: count }, (_, index) => {
    const block = Math.floor(index / 32) * 18;
    const step = (view.getUint8(block + 2 + (index % 16)) >> (index % 32 < 16 ? 0 : 4)) & 15;
    return getFloat16(view, block, true) * (step - 8);
  });
}

const rowsOf = (rows: number[]) =>
  rows.flatMap((row) => Array.from({ length: 64 }, (_, column) => valueAt(row, column)));
const upTo = (length: number) => Array.from({ length }, (_, index) => index);

test('a SmolLM2 repository becomes a GGUF with the same values, and rotary rows interleaved', async () => {
  const { fetch, stored } = await hubProject(tinyRepository(repository));
  const path = await fetch(repository);
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  const infoOf = (name) => tensorInfos.find((tensor) => tensor.name === `${name}.weight`)!;
  const dataOf = (name) => readFileSync(path).subarray(Number(tensorDataOffset + infoOf(name).offset));

  expect(stored()).toEqual(['converted-Q8_0.gguf']);
  expect(metadata).toMatchObject({
    'llama.attention.head_count_kv': 1,
    'llama.rope.dimension_count': 32,
    'tokenizer.ggml.pre': 'smollm',
    'tokenizer.ggml.token_type': [3, 3, 1, 1, 1],
    'tokenizer.ggml.merges': ['a b'],
    'tokenizer.chat_template': '{{ messages }}',
  });
  expect(tensorInfos.map(({ offset }) => offset % 32n)).toEqual(Array(7).fill(0n));
  expect(infoOf('token_embd')).toMatchObject({ shape: [64n, 5n], dtype: GGMLQuantizationType.Q8_0 });
  expect(infoOf('output_norm').dtype).toBe(GGMLQuantizationType.F32);
  const norm = dataOf('output_norm');
  expect(upTo(64).map((index) => norm.readFloatLE(index * 4))).toEqual(rowsOf([0]));

  const head = upTo(16).flatMap((row) => [row, row + 16]);
  expect(fromQ8(dataOf('blk.0.attn_q'), 64 * 64)).toEqual(rowsOf([...head, ...head.map((row) => row + 32)]));
  expect(fromQ8(dataOf('blk.0.attn_k'), 32 * 64)).toEqual(rowsOf(head));
  expect(fromQ8(dataOf('blk.0.attn_v'), 32 * 64)).toEqual(rowsOf(upTo(32)));
  expect(fromQ8(dataOf('blk.0.ffn_up'), 288 * 64)).toEqual(rowsOf(upTo(288)));
});

test('the two shards of a SmolLM3 repository become one Q4_0 GGUF, with finer embeddings', async () => {
  const { fetch, stored } = await hubProject(tinyRepository('acme/SmolLM3-1M'));
  const path = await fetch('acme/SmolLM3-1M');
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  const { F32, Q4_0, Q8_0 } = GGMLQuantizationType;

  expect(stored()).toEqual(['converted-Q4_0.gguf']);
  expect(metadata).toMatchObject({
    'general.architecture': 'smollm3',
    'smollm3.attention.head_count': 2,
    'tokenizer.ggml.pre': 'smaug-bpe',
    'tokenizer.ggml.token_type': [3, 4, 1, 1, 1],
    'tokenizer.chat_template': '{{ messages }}',
  });
  expect(tensorInfos.map(({ dtype }) => dtype)).toEqual([Q8_0, F32, Q4_0, Q4_0, Q4_0, Q4_0, F32]);
  const keys = readFileSync(path).subarray(Number(tensorDataOffset + tensorInfos[3]!.offset));
  const head = rowsOf(upTo(16).flatMap((row) => [row, row + 16]));
  const errors = fromQ4(keys, 32 * 64).map((value, index) => Math.abs(value - head[index]!));
  expect(Math.max(...errors)).toBeLessThanOrEqual(127 / 16);
});

test('Q4_0 moves a value by half a step, or by one where it is opposite the peak', async () => {
  const block = fc.float32Array({ min: -50, max: 50, noNaN: true, minLength: 32, maxLength: 32 });
  await fc.assert(
    fc.property(block, (values) => {
      const step = Math.max(...values.map(Math.abs)) / 8;
      for (const [index, value] of fromQ4(q4.pack(values), 32).entries()) {
        const steps = Math.abs(values[index]!) > 7.5 * step ? 1.01 : 0.51;
        expect(Math.abs(value - values[index]!)).toBeLessThanOrEqual(step * steps + 4e-6);
      }
    }),
    { seed: 1, examples: [[new Float32Array(32)]] },
  );
});

test('Q8_0 moves no value by much more than half a step', async () => {
  const block = fc.float32Array({ min: -50, max: 50, noNaN: true, minLength: 32, maxLength: 32 });
  await fc.assert(
    fc.property(block, (values) => {
      const step = Math.max(...values.map(Math.abs)) / 127;
      const errors = fromQ8(q8.pack(values), 32).map((value, index) => Math.abs(value - values[index]!));
      expect(Math.max(...errors)).toBeLessThanOrEqual(step * 0.57 + 4e-6);
    }),
    { seed: 1, examples: [[new Float32Array(32)]] },
  );
});

test('another architecture under a SmolLM2 name is refused before its weights are downloaded', async () => {
  const { fetch, hub } = await hubProject(tinyRepository(repository, { model_type: 'qwen2' }));
  await expect(fetch(repository)).rejects.toThrow(/not that of a SmolLM2 chat model.*name a GGUF/);
  expect(hub.seen.map(({ file }) => file).join()).not.toContain('safetensors');
});

test('a conversion that fails part-way leaves nothing', async () => {
  const files = tinyRepository(repository);
  const weights = `${repository}/model.safetensors`;
  const { fetch, stored } = await hubProject({
    ...files,
    [weights]: (files[weights] as Buffer).subarray(0, -10),
  });
  await expect(fetch(repository)).rejects.toThrow('the weights end too early');
  expect(stored()).toEqual([]);
});

test('an official repository must hold the known weights, whatever checksum its hub states', async () => {
  const official = 'HuggingFaceTB/SmolLM2-135M-Instruct';
  const { fetch } = await hubProject(tinyRepository(official));
  await expect(fetch(official)).rejects.toThrow('wrong SHA-256');
});
