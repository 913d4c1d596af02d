import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { installBuild } from '../support/temp-project.js';
import { hubProject } from './hub-project.js';
import { sha256 } from './loopback-hub.js';

const model = 'acme/judge-GGUF/judge-4B.gguf';
const weights = Buffer.concat([Buffer.from('GGUF'), randomBytes(1_000_000)]);
const transfers = ({ seen }) => seen.filter(({ at }) => at === 'storage');

/** Starts processes that judge with the model. Their runtime is an empty package, so they get as far as the download. */
function workersIn({ root, write }) {
  installBuild(root);
  write('node_modules/node-llama-cpp/package.json', '{}');
  const code = `import { judgeResponse } from 'judge-lens';
    await judgeResponse({ botResponse: 'Hi', rubric: ['Greets'], model: 'embedded/${model}' }).catch((error) => console.log(error.code));`;
  return () => spawn(process.execPath, ['--input-type=module', '-e', code], { cwd: root });
}

test('a GGUF is downloaded once, with a progress bar', async () => {
  const { fetch, hub, progress, stored } = await hubProject({ [model]: weights });
  expect(sha256(readFileSync(await fetch(model)))).toBe(sha256(weights));
  expect(progress()).toContain(`Downloading ${model} [####################] 100%`);
  const requests = hub.seen.length;
  await fetch(model);
  expect(hub.seen).toHaveLength(requests);
  expect(stored()).toEqual(['judge-4B.gguf']);
});

test('workers that start together share one download', async () => {
  const project = await hubProject({ [model]: weights });
  project.hub.deliver = (response, body) => setTimeout(() => response.end(body), 1500);
  const start = workersIn(project);
  const printed = await Promise.all([start(), start(), start()].map(({ stdout }) => text(stdout)));
  expect(printed).toEqual(Array(3).fill('RUNTIME_MISSING\n'));
  expect(transfers(project.hub)).toHaveLength(1);
  expect(project.stored()).toEqual(['judge-4B.gguf']);
});

test('a killed download leaves nothing that looks finished, and the next one clears up after it', async () => {
  const project = await hubProject({ [model]: weights });
  const { deliver } = project.hub;
  project.hub.deliver = (response, body) => response.write(body.subarray(0, 500_000));
  const worker = workersIn(project)();
  await once(worker.stderr, 'data');
  await vi.waitFor(() => expect(project.stored()).toHaveLength(1), 30_000);
  worker.kill('SIGKILL');
  await once(worker, 'exit');
  expect(project.stored().join()).not.toContain('.gguf');

  // Stands for the ten seconds after which the dead worker's lock lapses.
  utimesSync(join(project.root, 'models', `${model}.lock`), 0, 0);
  project.hub.deliver = deliver;
  expect(sha256(readFileSync(await project.fetch(model)))).toBe(sha256(weights));
  expect(project.stored()).toEqual(['judge-4B.gguf']);
});

test('a dropped connection is resumed where it stopped', async () => {
  const { fetch, hub } = await hubProject({ [model]: weights });
  const { deliver } = hub;
  hub.deliver = (response, body) => {
    hub.deliver = deliver;
    response.write(body.subarray(0, 400_000), () => setTimeout(() => response.destroy(), 100));
  };
  expect(sha256(readFileSync(await fetch(model)))).toBe(sha256(weights));
  expect(transfers(hub)[1].range).toMatch(/^bytes=[1-9]\d*-/);
});

test('cancelling stops a download and a wait for it, and leaves nothing', async () => {
  const { fetch, hub, stored } = await hubProject({ [model]: weights });
  const cancel = new AbortController();
  hub.deliver = (response, body) =>
    response.write(body.subarray(0, 1000), () => setTimeout(() => cancel.abort(), 50));
  const outcomes = await Promise.allSettled([fetch(model, cancel.signal), fetch(model, cancel.signal)]);
  expect(outcomes).toMatchObject(Array(2).fill({ reason: { name: 'AbortError' } }));
  expect(stored()).toEqual([]);
});

test.each([
  ['a refusal', 403, /answered 403 .*HF_TOKEN/],
  ['a missing file', 404, /answered 404 .*spelling/],
  ['a server that keeps failing', 500, /500/],
  ['a sign-in page', '<html>Sign in</html>', /not a GGUF/],
])('%s is an error, and nothing is kept', async (_, answer, message) => {
  const { fetch, stored } = await hubProject({ [model]: answer });
  await expect(fetch(model)).rejects.toMatchObject({
    code: 'DOWNLOAD_FAILED',
    message: expect.stringMatching(message),
  });
  expect(stored()).toEqual([]);
});

test("bytes that differ from the hub's checksum are not kept", async () => {
  const { fetch, hub, stored } = await hubProject({ [model]: weights });
  hub.deliver = (response, body) => response.end(body.fill(0, 5000, 5100));
  await expect(fetch(model)).rejects.toThrow('wrong SHA-256');
  expect(stored()).toEqual([]);
});

test('HF_TOKEN goes to the hub and not to its storage server', async () => {
  const { fetch, hub } = await hubProject({ [model]: weights }, 'HF_TOKEN=hf_dummy');
  await fetch(model);
  expect(new Set(hub.seen.map(({ at, authorization }) => `${at} ${authorization}`))).toEqual(
    new Set(['hub Bearer hf_dummy', 'storage undefined']),
  );
});
