const barWidth = 20;

/** Those who show progress elsewhere than on stderr, as the editor does. Each gets a line at every whole percent. */
export const progressListeners = new Set<(line: string) => void>();

/** A pipeline stage that draws a progress bar on stderr: in place on a terminal, and a line each tenth elsewhere. */
export function withProgress(
  label: string,
  totalBytes: number,
): (chunks: AsyncIterable<Uint8Array>) => AsyncGenerator<Uint8Array> {
  const { stderr } = process;
  const percentStep = stderr.isTTY ? 1 : 10;
  return async function* (chunks) {
    let done = 0;
    let told = -1;
    let drawn = -1;
    if (!totalBytes) stderr.write(`${label}\n`);
    try {
      for await (const chunk of chunks) {
        done += chunk.length;
        const percent = Math.floor(Math.min(1, done / totalBytes) * 100);
        const share = `${percent}% of ${Math.ceil(totalBytes / 1e6)} MB`;
        if (totalBytes && percent > told)
          for (const listener of progressListeners) listener(`${label}: ${share}`);
        told = percent;
        if (totalBytes && Math.floor(percent / percentStep) > drawn) {
          drawn = Math.floor(percent / percentStep);
          const bar = '#'.repeat((percent * barWidth) / 100).padEnd(barWidth, '-');
          const line = `${label} [${bar}] ${share}`;
          stderr.write(stderr.isTTY ? `\r${line.slice(1 - stderr.columns)}` : `${line}\n`);
        }
        yield chunk;
      }
    } finally {
      if (stderr.isTTY && totalBytes) stderr.write('\n');
    }
  };
}
