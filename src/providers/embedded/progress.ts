const barWidth = 20;

/** A pipeline stage that draws a progress bar on stderr: in place on a terminal, and a line each tenth elsewhere. */
export function withProgress(
  label: string,
  totalBytes: number,
): (chunks: AsyncIterable<Uint8Array>) => AsyncGenerator<Uint8Array> {
  const { stderr } = process;
  const percentStep = stderr.isTTY ? 1 : 10;
  return async function* (chunks) {
    let done = 0;
    let drawn = -1;
    if (!totalBytes) stderr.write(`${label}\n`);
    try {
      for await (const chunk of chunks) {
        done += chunk.length;
        const percent = Math.floor((Math.min(1, done / totalBytes) * 100) / percentStep) * percentStep;
        if (totalBytes && percent > drawn) {
          drawn = percent;
          const bar = '#'.repeat((percent * barWidth) / 100).padEnd(barWidth, '-');
          const line = `${label} [${bar}] ${percent}% of ${Math.ceil(totalBytes / 1e6)} MB`;
          stderr.write(stderr.isTTY ? `\r${line.slice(1 - stderr.columns)}` : `${line}\n`);
        }
        yield chunk;
      }
    } finally {
      if (stderr.isTTY && totalBytes) stderr.write('\n');
    }
  };
}
