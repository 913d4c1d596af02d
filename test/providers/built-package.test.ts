import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { installBuild } from '../support/temp-project.js';
import { claudeMessage, completion, ferry, projectWith, serve, serveOllama } from './servers.js';

const script = `
require('judge-lens').judgeResponse(${JSON.stringify(ferry)}).then(({ cost }) => {
  console.log(JSON.stringify({ calls: cost.calls, loaded: Object.keys(require.cache) }));
});`;
const sdkMarks = { openai: 'OPENAI_ADMIN_KEY', anthropic: 'anthropic-version', local: 'ollama-js/' };

test.each(Object.keys(sdkMarks))(
  'in CommonJS, %s loads its SDK alone, and a replay loads none',
  async (name) => {
    const { url } =
      name === 'local'
        ? await serveOllama({ judge: {} })
        : await serve(() => (name === 'openai' ? completion() : claudeMessage()));
    const variable = name.toUpperCase();
    const { root } = projectWith(
      {
        ...(name === 'local'
          ? { OLLAMA_HOST: url }
          : { [`${variable}_BASE_URL`]: url, [`${variable}_API_KEY`]: 'dummy' }),
        JUDGE_MODEL: `${name}/judge`,
        JUDGE_TIMEOUT_MS: '600000',
      },
      { 'judge.cjs': script },
    );
    installBuild(root);
    const run = async () => {
      const { calls, loaded } = JSON.parse(
        (await promisify(execFile)(process.execPath, ['judge.cjs'], { cwd: root })).stdout,
      );
      const code = loaded.map((file: string) => readFileSync(file, 'utf8')).join();
      return {
        calls,
        sdks: Object.entries(sdkMarks).flatMap(([sdk, mark]) => (code.includes(mark) ? sdk : [])),
      };
    };
    expect(await run()).toEqual({ calls: 1, sdks: [name] });
    expect(await run()).toEqual({ calls: 0, sdks: [] });
  },
);
