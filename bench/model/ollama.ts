import { once } from 'node:events';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { freshProject } from '../harness/folders.js';
import { start } from '../harness/processes.js';
import { type ModelServer, noCounts, type ServerCounts } from './server.js';

/** Every port is free in a new namespace. */
const host = '127.0.0.1:18434';
/** The size that Judge Lens asks for, so that no tool makes the server reload. */
const contextSize = 8192;

async function ask(path: string, body?: object): Promise<unknown> {
  const response = await fetch(
    `http://${host}/api/${path}`,
    body && { method: 'POST', body: JSON.stringify(body) },
  );
  if (!response.ok) throw new Error(`Ollama's /api/${path} said: ${await response.text()}`);
  return response.json();
}

/** Its replies give the same prompt count whether or not a prefix was reused. Only its debug log tells. */
function countLine(counts: ServerCounts, line: string): void {
  if (line.includes('runner started in')) counts.reloads++;
  const [, sent, read] = /loading cache slot.* prompt=(\d+) used=\d+ remaining=(\d+)/.exec(line) ?? [];
  if (sent === undefined) return;
  counts.requests++;
  counts.tokensSent += Number(sent);
  counts.tokensRead += Number(read);
}

/** Runs `use` beside an Ollama of its own, which serves `slots` requests at once. */
export async function withOllama<Value>(
  { model, modelsFolder, slots }: { model: string; modelsFolder: string; slots: number },
  use: (server: ModelServer) => Promise<Value>,
): Promise<Value> {
  const server = start('ollama', ['serve'], {
    cwd: freshProject('ollama'),
    env: {
      OLLAMA_HOST: host,
      OLLAMA_MODELS: modelsFolder,
      OLLAMA_CONTEXT_LENGTH: String(contextSize),
      OLLAMA_NUM_PARALLEL: String(slots),
      OLLAMA_KEEP_ALIVE: '-1',
      OLLAMA_NO_CLOUD: '1',
      OLLAMA_NOPRUNE: '1',
      OLLAMA_DEBUG: '1',
    },
  });
  server.stdout.resume();
  const exited = once(server, 'exit');
  let counts = noCounts();
  await new Promise<void>((resolve, reject) => {
    let lastLine = '';
    createInterface(server.stderr).on('line', (line) => {
      if (line.includes(`Listening on ${host}`)) resolve();
      countLine(counts, (lastLine = line));
    });
    exited.then(() => reject(new Error(`Ollama did not start: ${lastLine}`)), reject);
  });

  async function secondsToRead(prompt: string): Promise<number> {
    const reply = await ask('generate', {
      model,
      prompt,
      raw: true,
      stream: false,
      options: { num_predict: 1 },
    });
    return z.object({ prompt_eval_duration: z.number() }).parse(reply).prompt_eval_duration / 1e9;
  }
  try {
    const { capabilities } = z
      .object({ capabilities: z.array(z.string()) })
      .parse(await ask('show', { model }));
    const { version } = z.object({ version: z.string() }).parse(await ask('version'));
    return await use({
      url: `http://${host}`,
      label: `Ollama ${version} (slots: ${slots})`,
      seatJudge: () => ({ OLLAMA_HOST: `http://${host}`, JUDGE_MODEL: `local/${model}` }),
      takesTools: capabilities.includes('tools'),
      secondsToRead,
      async reload() {
        await ask('generate', { model, keep_alive: 0 });
        // Reading one word brings the weights into memory, which loading alone may leave on disk.
        await secondsToRead('Ready');
        return (counts = noCounts());
      },
    });
  } finally {
    server.kill();
    await exited;
  }
}
