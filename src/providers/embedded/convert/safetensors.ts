import type { FileHandle } from 'node:fs/promises';
import * as z from 'zod';

const tensorsSchema = z.record(
  z.string(),
  z.object({
    dtype: z.literal('BF16'),
    shape: z.array(z.int().positive()).min(1).max(2),
    data_offsets: z.tuple([z.int().nonnegative(), z.int()]),
  }),
);

/** The format's own limit. */
const largestHeader = 100_000_000;

/** A bfloat16 vector or matrix in a safetensors file. */
export interface SourceTensor {
  name: string;
  /** Rows, then columns. */
  shape: number[];
  /** Reads the bit patterns of `count` values. */
  read(first: number, count: number): Promise<Uint16Array>;
}

/** Lists a safetensors file's tensors without reading their values. */
export async function readTensors(file: FileHandle): Promise<SourceTensor[]> {
  const readBytes = async (position: number, length: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw new Error('the weights end too early');
    return buffer;
  };
  const headerLength = Number((await readBytes(0, 8)).readBigUInt64LE());
  if (headerLength > largestHeader) throw new Error('the weights are not a safetensors file');
  const { __metadata__, ...entries } = JSON.parse(String(await readBytes(8, headerLength))) as Record<
    string,
    unknown
  >;
  const tensors = tensorsSchema.safeParse(entries);
  if (!tensors.success) throw new Error('the weights are not bfloat16 vectors and matrices');
  return Object.entries(tensors.data).map(([name, { shape, data_offsets }]) => ({
    name,
    shape,
    read: async (first, count) =>
      new Uint16Array((await readBytes(8 + headerLength + data_offsets[0] + first * 2, count * 2)).buffer),
  }));
}
