import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { openProject } from '../../src/project/project.js';
import { loadModel } from '../../src/providers/embedded/host/load-model.js';
import { ModelSession } from '../../src/providers/embedded/host/model-session.js';
import { buildOf, parametersIn } from '../../src/providers/embedded/model-file.js';
import { modelsFolder } from '../../src/providers/embedded/model-source.js';
import { messageOf } from '../../src/records/errors.js';
import type { Prompt, ProviderReply } from '../../src/records/provider.js';
import { freshProject, repository } from '../harness/folders.js';
import { completionOf, promptOf } from './chat-completions.js';
import { type ModelServer, noCounts } from './server.js';

/** Where `npm start` leaves it. */
export const convertedSmolLm3 = join(
  modelsFolder(openProject(repository)),
  'HuggingFaceTB/SmolLM3-3B/converted-Q4_0.gguf',
);

/** An OpenAI-compatible server cannot say how large its model is, which is what chooses Judge Lens's defaults. */
function configFor(url: string, parameters: number): string {
  return `export default { providers: { bench: {
    concurrency: 1,
    describe: async () => ({ parameters: ${parameters} }),
    async complete({ signal, ...prompt }) {
      const response = await fetch('${url}/prompt', { method: 'POST', body: JSON.stringify(prompt), signal });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
  } } };`;
}

/** Runs `use` beside the embedded runtime, which answers one request at a time, in order of arrival. */
export async function withEmbedded<Value>(
  modelPath: string,
  use: (server: ModelServer) => Promise<Value>,
): Promise<Value> {
  const folder = freshProject('embedded');
  const prefixFolder = join(folder, 'prefixes');
  const parameters = await parametersIn(modelPath, join(folder, 'size'));
  const loaded = await loadModel({
    modelPath,
    build: await buildOf(modelPath),
    runtimeManifest: join(repository, 'node_modules/node-llama-cpp/package.json'),
    prefixFolder,
  });
  const session = new ModelSession(loaded);
  const inTurn = pLimit(1);
  let counts = noCounts();

  async function complete(prompt: Prompt, signal: AbortSignal): Promise<ProviderReply> {
    const reply = await inTurn(() => session.complete(prompt, signal));
    const { inputTokens = 0, cachedInputTokens = 0 } = reply.usage ?? {};
    counts.requests++;
    counts.tokensSent += inputTokens;
    counts.tokensRead += inputTokens - cachedInputTokens;
    return reply;
  }

  const server = createServer((request, response) => {
    const hungUp = new AbortController();
    response.on('close', () => hungUp.abort()).setHeader('content-type', 'application/json');
    json(request)
      .then(async (body) =>
        request.url === '/prompt'
          ? complete(body as Prompt, hungUp.signal)
          : completionOf(await complete(promptOf(body), hungUp.signal)),
      )
      .then(
        (reply) => response.end(JSON.stringify(reply)),
        (error) => response.writeHead(400).end(JSON.stringify({ error: { message: messageOf(error) } })),
      );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const { llama } = loaded.model;
  try {
    return await use({
      url,
      label: `the embedded runtime (llama.cpp ${llama.llamaCppRelease.release}, threads: ${llama.maxThreads})`,
      takesTools: false,
      seatJudge(cwd) {
        mkdirSync(join(cwd, 'config'));
        writeFileSync(join(cwd, 'config/aiJudge.config.ts'), configFor(url, parameters));
        return { JUDGE_MODEL: 'bench/model' };
      },
      async reload() {
        rmSync(prefixFolder, { recursive: true, force: true });
        // This takes the place of whatever the last tool left in the context.
        await complete(promptOf({ messages: [], max_tokens: 1 }), new AbortController().signal);
        return (counts = noCounts());
      },
      async secondsToRead(text) {
        const tokens = loaded.model.tokenize(text);
        await using context = await loaded.model.createContext({ contextSize: tokens.length + 2 });
        const started = performance.now();
        await context.getSequence().evaluateWithoutGeneratingNewTokens(tokens);
        return (performance.now() - started) / 1000;
      },
    });
  } finally {
    server.close().closeAllConnections();
    await llama.dispose();
  }
}
