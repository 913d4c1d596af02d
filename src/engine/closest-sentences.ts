/**
 * For each text, the sentence that shares most with it. Runs of three characters work in any script.
 * The texts are indexed and the sentences read once, since sources can hold thousands of times more of them.
 */
export function closestSentences(texts: readonly string[], sentences: Iterable<string>): string[] {
  const holders = new Map<number, number[]>();
  for (const [index, text] of texts.entries()) {
    for (const gram of trigramsOf(text)) {
      const indexes = holders.get(gram) ?? [];
      holders.set(gram, indexes);
      indexes.push(index);
    }
  }
  const closest: string[] = [];
  const best = new Float64Array(texts.length).fill(-1);
  const shared = new Uint32Array(texts.length);
  for (const sentence of sentences) {
    const grams = trigramsOf(sentence);
    shared.fill(0);
    for (const gram of grams) for (const index of holders.get(gram) ?? []) (shared[index] as number)++;
    const weight = 1 / Math.sqrt(grams.size + 1);
    shared.forEach((count, index) => {
      if (count * weight <= (best[index] as number)) return;
      best[index] = count * weight;
      closest[index] = sentence;
    });
  }
  return closest;
}

/** Each run is packed into a small integer, which a set holds without allocating. */
function trigramsOf(text: string): Set<number> {
  const lower = text.toLowerCase();
  const grams = new Set<number>();
  for (let end = 2; end < lower.length; end++) {
    const packed =
      (lower.charCodeAt(end - 2) << 20) ^ (lower.charCodeAt(end - 1) << 10) ^ lower.charCodeAt(end);
    grams.add(packed & 0x3fffffff);
  }
  return grams;
}
