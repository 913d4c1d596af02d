import { setFloat16 } from '@petamoriken/float16';

/** A block is a half-float scale and then this many values, each a whole multiple of it. */
export const blockLength = 32;

export interface Quantization {
  name: 'Q8_0' | 'Q4_0';
  blockBytes: number;
  /** Takes whole blocks of values. */
  pack(values: Float32Array): Uint8Array;
}

export const q8: Quantization = { name: 'Q8_0', blockBytes: 34, pack: toQ8 };
export const q4: Quantization = { name: 'Q4_0', blockBytes: 18, pack: toQ4 };

/** Widens bfloat16, which is the upper half of a 32-bit float. */
export function toFloat32(bits: Uint16Array): Float32Array {
  const widened = new Uint32Array(bits);
  for (let index = 0; index < widened.length; index++) widened[index] = (bits[index] ?? 0) << 16;
  return new Float32Array(widened.buffer);
}

/** One signed byte for each value. */
function toQ8(values: Float32Array): Uint8Array {
  return packBlocks(values, q8.blockBytes, (block, peak, packed) => {
    const scale = (peak < 0 ? -peak : peak) / 127;
    const factor = scale === 0 ? 0 : 1 / scale;
    // Shifted to be positive, so that truncating rounds to the nearest step.
    for (let index = 0; index < blockLength; index++) {
      packed[index] = (((block[index] ?? 0) * factor + 128.5) | 0) - 128;
    }
    return scale;
  });
}

/** Steps from -8 to 7, with the peak at -8. The block's first half fills the low four bits of each byte. */
function toQ4(values: Float32Array): Uint8Array {
  const half = blockLength / 2;
  return packBlocks(values, q4.blockBytes, (block, peak, packed) => {
    const scale = peak / -8;
    const factor = scale === 0 ? 0 : 1 / scale;
    for (let index = 0; index < half; index++) {
      const low = ((block[index] ?? 0) * factor + 8.5) | 0;
      const high = ((block[index + half] ?? 0) * factor + 8.5) | 0;
      packed[index] = (low > 15 ? 15 : low) | ((high > 15 ? 15 : high) << 4);
    }
    return scale;
  });
}

/** `packBlock` is given the value farthest from zero, fills `packed` and returns the scale. */
function packBlocks(
  values: Float32Array,
  blockBytes: number,
  packBlock: (block: Float32Array, peak: number, packed: Uint8Array) => number,
): Uint8Array {
  const blocks = new Uint8Array((values.length / blockLength) * blockBytes);
  const view = new DataView(blocks.buffer);
  const block = new Float32Array(blockLength);
  const packed = new Uint8Array(blockBytes - 2);
  for (let start = 0, written = 0; start < values.length; start += blockLength, written += blockBytes) {
    let peak = 0;
    for (let index = 0; index < blockLength; index++) {
      const value = (block[index] = values[start + index] ?? 0);
      // Inside Jest's sandbox each look-up of a global such as Math is slow, and this runs billions of times.
      if (value * value > peak * peak) peak = value;
    }
    setFloat16(view, written, packBlock(block, peak, packed), true);
    blocks.set(packed, written + 2);
  }
  return blocks;
}
