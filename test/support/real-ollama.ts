import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { smallestModelGguf } from './real-model.js';
import { createProject } from './temp-project.js';

const model = 'smollm2:135m';

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Starts the `ollama` on PATH with a port and folders of its own, holding one model. Call `stop` when done. */
export async function startOllama() {
  // Ollama's own safetensors import picks the wrong pre-tokenizer for this model, so it gets our GGUF.
  const home = createProject({ Modelfile: `FROM "${await smallestModelGguf()}"\n` });
  const host = `127.0.0.1:${await freePort()}`;
  const env = {
    ...process.env,
    HOME: home.root,
    OLLAMA_HOST: host,
    OLLAMA_MODELS: join(home.root, 'models'),
    OLLAMA_NO_CLOUD: '1',
  };
  const server = spawn('ollama', ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  server.on('error', (error) => (log += `${error.message}. Install Ollama and put it on PATH.`));
  let running = true;
  const closed = new Promise((resolve) => server.on('close', resolve)).then(() => (running = false));
  const stop = async () => {
    server.kill();
    await closed;
    home.remove();
  };

  try {
    // Its own log, unlike an answer on the port, shows that the listener is this process.
    while (!log.includes(`Listening on ${host}`)) {
      if (!running) throw new Error(`Ollama did not start: ${log}`);
      await delay(50);
    }
    await promisify(execFile)('ollama', ['create', model], { env, cwd: home.root });
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: `http://${host}`, model, stop };
}
