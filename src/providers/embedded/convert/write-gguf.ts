import { createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { serializeGgufMetadata } from '@huggingface/gguf';
import { withProgress } from '../progress.js';
import { type Description, ggufMetadata } from './metadata.js';
import { readTensors } from './safetensors.js';
import { convertTensor, type TargetTensor } from './tensors.js';

const alignment = 32;

/** Streams the shards of a model's safetensors weights into one GGUF file. */
export async function writeGguf(
  description: Description,
  shards: readonly string[],
  target: string,
  signal: AbortSignal,
): Promise<void> {
  const files = await Promise.all(shards.map((shard) => open(shard)));
  try {
    const tensors = (await Promise.all(files.map(readTensors)))
      .flat()
      .map((tensor) => convertTensor(tensor, description));
    const header = Buffer.concat([
      // The tensor table must follow the metadata with no padding between them.
      serializeGgufMetadata(ggufMetadata(description, tensors.length), { alignment: 1 }),
      ...tensorTable(tensors),
    ]);
    await pipeline(
      async function* () {
        yield header;
        yield Buffer.alloc(paddingAfter(header.length));
        for (const tensor of tensors) {
          for await (const chunk of tensor.chunks()) yield Buffer.from(chunk);
          yield Buffer.alloc(paddingAfter(tensor.bytes));
        }
      },
      withProgress(
        'Converting to GGUF',
        tensors.reduce((sum, { bytes }) => sum + bytes, header.length),
      ),
      createWriteStream(target, { flush: true }),
      { signal },
    );
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}

function tensorTable(tensors: TargetTensor[]): Buffer[] {
  let offset = 0;
  return tensors.flatMap(({ name, dimensions, type, bytes }) => {
    const entry = [
      uint(8, name.length),
      Buffer.from(name),
      uint(4, dimensions.length),
      ...dimensions.map((size) => uint(8, size)),
      uint(4, type),
      uint(8, offset),
    ];
    offset += bytes + paddingAfter(bytes);
    return entry;
  });
}

function uint(width: 4 | 8, value: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes.subarray(0, width);
}

function paddingAfter(length: number): number {
  return (alignment - (length % alignment)) % alignment;
}
