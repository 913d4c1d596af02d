import { setFloat16 } from '@petamoriken/float16';

/** A Q8_0 block is a half-float scale and then one signed byte for each value. */
export const q8Block = { values: 32, bytes: 34 };

/** Widens bfloat16, which is the upper half of a 32-bit float. */
export function toFloat32(bits: Uint16Array): Float32Array {
  const widened = new Uint32Array(bits);
  for (let index = 0; index < widened.length; index++) widened[index] = (bits[index] ?? 0) << 16;
  return new Float32Array(widened.buffer);
}

/** Quantizes whole blocks of values. */
export function toQ8(values: Float32Array): Int8Array {
  const blocks = new Int8Array((values.length / q8Block.values) * q8Block.bytes);
  const view = new DataView(blocks.buffer);
  // Inside Jest's sandbox each look-up of a global is slow, and this loop runs billions of times.
  const { abs } = Math;
  let written = 0;
  for (let start = 0; start < values.length; start += q8Block.values) {
    const end = start + q8Block.values;
    let largest = 0;
    for (let index = start; index < end; index++) {
      const size = abs(values[index] ?? 0);
      if (size > largest) largest = size;
    }
    setFloat16(view, written, largest / 127, true);
    written += 2;
    const factor = largest === 0 ? 0 : 127 / largest;
    // Shifted to be positive, so that truncating rounds to the nearest step.
    for (let index = start; index < end; index++) {
      blocks[written++] = (((values[index] ?? 0) * factor + 128.5) | 0) - 128;
    }
  }
  return blocks;
}
