import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gguf } from '@huggingface/gguf';
import { describe, expect, test, vi } from 'vitest';
import { createEmbeddedProvider } from '../../src/providers/embedded/embedded-provider.js';
import { installBuild } from '../support/temp-project.js';
import { hubProject } from './hub-project.js';
import { tinyRepository } from './tiny-model.js';

vi.mock('../../src/providers/embedded/host-script.js', () => import('../support/built-host.js'));
vi.mock('@huggingface/gguf', { spy: true });

const { signal } = new AbortController();
const repository = 'acme/SmolLM2-1M-Instruct';

async function setUp() {
  const folder = await hubProject(tinyRepository(repository));
  const provider = createEmbeddedProvider(folder.project);
  return {
    ...folder,
    factsOf: (model) => provider.describe!(model, signal),
    prepare: (model) => provider.prepare!(model, signal),
  };
}

describe('describe', () => {
  test.each([
    ['Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf', 4e9],
    ['HuggingFaceTB/SmolLM2-1.7B-Instruct', 1.7e9],
    ['HuggingFaceTB/SmolLM3-3B', 3e9],
    ['HuggingFaceTB/SmolLM2-135M-Instruct', 135e6],
    ['acme/Llama-3.2-1B-GGUF/q8/model.gguf', 1e9],
    ['acme/models/Qwen2.5-7B-Instruct-1M-4bit.gguf', 7e9],
    ['acme/models/stablelm-2-1_6b.gguf', 1.6e9],
    ['team-1b/judge/judge-Q4_K_M.gguf', undefined],
  ])('takes the size of %s from its name, with no request', async (model, parameters) => {
    const { factsOf, hub } = await setUp();
    expect(await factsOf(model)).toEqual({ parameters, vision: false });
    expect(hub.seen).toEqual([]);
  });

  test('says the same after the download', async () => {
    const { factsOf, fetch } = await setUp();
    const before = await factsOf(repository);
    await fetch(repository);
    expect(await factsOf(repository)).toEqual(before);
  });

  test("counts a file's own parameters, and gives a build that follows its bytes and not its path", async () => {
    const { factsOf, fetch, write } = await setUp();
    const path = await fetch(repository);
    const bytes = readFileSync(path);
    write('a/b/judge-70B.gguf', bytes);
    write('tuned.gguf', bytes.fill(1, bytes.length - 5000));
    const facts = await factsOf(path);
    expect(facts).toEqual({
      parameters: 64 * (5 + 1 + 64 + 32 + 32 + 288 + 1),
      vision: false,
      build: expect.any(String),
    });
    expect(await factsOf('a/b/judge-70B.gguf')).toEqual(facts);
    expect((await factsOf('./tuned.gguf')).build).not.toBe(facts.build);
  });

  test("parses a file's header once, for this process and the next", async () => {
    const { factsOf, fetch, project } = await setUp();
    const path = await fetch(repository);
    vi.mocked(gguf).mockClear();
    const [facts] = await Promise.all([factsOf(path), factsOf(path)]);
    vi.resetModules();
    const next = await import('../../src/providers/embedded/embedded-provider.js');
    expect(await next.createEmbeddedProvider(project).describe!(path, signal)).toEqual(facts);
    expect(gguf).toHaveBeenCalledOnce();
  });

  test.each([
    ['Qwen/Qwen2.5-1.5B-Instruct', 'INVALID_CONFIG', 'Name a GGUF'],
    ['HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF', 'INVALID_CONFIG', '<file>.gguf'],
    ['acme/big/big-00001-of-00003.gguf', 'INVALID_CONFIG', 'split model'],
    ['./absent.gguf', 'MODEL_NOT_FOUND', 'absent.gguf'],
    ['acme/judge/../../../outside.gguf', 'MODEL_NOT_FOUND', 'Cannot read'],
    ['notes.gguf', 'INVALID_CONFIG', 'not a whole GGUF'],
  ])('refuses %s', async (model, code, advice) => {
    const { factsOf, write } = await setUp();
    write('notes.gguf', 'Not a model');
    await expect(factsOf(model)).rejects.toMatchObject({ code, message: expect.stringContaining(advice) });
  });
});

describe('prepare', () => {
  test('names the install line before downloading anything when the runtime is missing', async () => {
    const { prepare, hub } = await setUp();
    await expect(prepare(repository)).rejects.toMatchObject({
      code: 'RUNTIME_MISSING',
      message: expect.stringContaining('npm install -D node-llama-cpp'),
    });
    expect(hub.seen).toEqual([]);
  });

  test('names a file that the runtime cannot load', async () => {
    const { prepare, root } = await setUp();
    installBuild(root, ['node-llama-cpp']);
    // The tiny model lacks some of a layer's tensors.
    await expect(prepare(repository)).rejects.toMatchObject({
      code: 'INVALID_CONFIG',
      message: expect.stringMatching(/^Cannot load .*converted-Q8_0\.gguf: \S/),
    });
  });

  test('reports a model process that dies', async () => {
    const { prepare, write } = await setUp();
    write('node_modules/node-llama-cpp/package.json', '{}');
    write(
      'node_modules/node-llama-cpp/index.js',
      `const hasClient = () => process._getActiveHandles().some((handle) => handle.server);
      exports.LlamaLogLevel = {};
      exports.getLlama = () => new Promise(() => setInterval(() => hasClient() && process.exit(1), 20));`,
    );
    await expect(prepare(repository)).rejects.toMatchObject({
      message: expect.stringContaining('without answering'),
    });
  });

  test.runIf(process.getuid)('will not listen in a folder that other users can enter', async () => {
    const { prepare, root, write } = await setUp();
    write('node_modules/node-llama-cpp/package.json', '{}');
    const folder = join(root, `judge-lens-${process.getuid!()}`);
    mkdirSync(folder);
    chmodSync(folder, 0o755);
    vi.stubEnv('TMPDIR', root);
    await expect(prepare(repository)).rejects.toMatchObject({
      code: 'STORAGE',
      message: expect.stringContaining(folder),
    });
  });
});
