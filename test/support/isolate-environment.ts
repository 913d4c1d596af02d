import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

// No test may reach a hosted provider, the model hub or the developer's own Ollama. Every default address
// is pointed at a server of ours that hangs up, and every key and setting is removed.
const deadEnd = createServer((socket) =>
  socket.on('error', () => undefined).once('data', () => socket.destroy()),
).listen(0, '127.0.0.1');
await once(deadEnd, 'listening');
deadEnd.unref();
const address = `http://127.0.0.1:${(deadEnd.address() as AddressInfo).port}`;

for (const name of Object.keys(process.env)) {
  if (
    /^(JUDGE|OLLAMA|OPENAI|ANTHROPIC|OPENROUTER|GROQ|NVIDIA|GITHUB)_|^(TEST_ENV|HF_TOKEN)$/.test(name) ||
    /^(https?|no)_proxy$/i.test(name)
  ) {
    Reflect.deleteProperty(process.env, name);
  }
}
for (const provider of ['OPENAI', 'ANTHROPIC', 'OPENROUTER', 'GROQ', 'NVIDIA']) {
  process.env[`${provider}_BASE_URL`] = address;
}
process.env.OLLAMA_HOST = address;
process.env.HF_ENDPOINT = address;
