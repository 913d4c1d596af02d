import { expect, test } from 'vitest';
import { chooseJudge } from '../../scripts/start/choose-judge.js';
import { openProject } from '../../src/project/project.js';
import { hubProject } from './hub-project.js';

const recommended = 'Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf';
const firstLook = 'HuggingFaceTB/SmolLM3-3B';

async function setUp(answer, dotenv = '') {
  const folder = await hubProject({ [recommended]: answer }, dotenv);
  const said: string[] = [];
  return {
    ...folder,
    said,
    choose: () => chooseJudge(folder.project, (line) => said.push(line)),
    pinned: () => openProject(folder.root).settings('JUDGE_MODEL')?.value,
  };
}

test('npm start pins the recommended judge when the hub gives it', async () => {
  const { choose, pinned, said } = await setUp('GGUF');
  await choose();
  expect(pinned()).toBe(`embedded/${recommended}`);
  expect(said.join()).not.toContain('first look');
});

test('npm start says so when a refusal makes it take the small judge', async () => {
  const { choose, pinned, said, write } = await setUp(403);
  write(`models/${firstLook}/converted-Q4_0.gguf`, 'GGUF');
  await choose();
  expect(pinned()).toBe(`embedded/${firstLook}`);
  expect(said.join()).toMatch(/refused the recommended judge.*403.*first look only/);
});

test.each([
  ['the hub is failing', 503],
  ['both are refused', 403],
])('npm start lists the other judges and pins none when %s', async (_, status) => {
  const { choose, pinned, said } = await setUp(status);
  await expect(choose()).rejects.toThrow(
    /Cannot download.*Nothing was judged.*ollama pull.*JUDGE_GATEWAY_BASE_URL/s,
  );
  expect(pinned()).toBeUndefined();
  expect(said.join().includes(firstLook)).toBe(status === 403);
});

test('npm start never swaps a judge that was named', async () => {
  const { choose, hub } = await setUp(403, `JUDGE_MODEL=embedded/${recommended}`);
  await expect(choose()).rejects.toThrow('403');
  expect(hub.seen.map(({ file }) => file).join()).not.toContain('SmolLM');
});
