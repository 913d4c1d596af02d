import { once } from 'node:events';
import { readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { freshCacheMode } from '../../src/extension/rejudge/judge-plans.js';
import { runNode } from '../../src/extension/rejudge/run-node.js';
import { testArguments } from '../../src/extension/rejudge/test-command.js';
import { openProject } from '../../src/project/project.js';
import { createProject, repository } from '../support/temp-project.js';

const title = '--costs "$(5)"? & more';
const heads = {
  playwright: "const { test } = require('@playwright/test'); const { describe } = test;",
  vitest: "import { describe, test } from 'vitest';",
  jest: '',
};

function projectOf(files: Record<string, string>) {
  const { root, remove } = createProject({ 'package.json': '{}', ...files });
  onTestFinished(remove);
  symlinkSync(realpathSync(join(repository, 'node_modules')), join(root, 'node_modules'), 'junction');
  return root;
}

const run = (args: string[], cwd: string, signal = new AbortController().signal) =>
  runNode(args, { cwd, env: {}, signal, onLine() {} });

test.each(['playwright', 'vitest', 'jest'] as const)(
  '%s runs one test alone, whatever its title and path hold',
  async (runner) => {
    const file = 'my tests/[id]+.test.js';
    const spec = `${heads[runner]}
    describe('group', () => {
      for (const title of ${JSON.stringify([title, `${title} still`, 'other'])}) {
        test(title, () => require('node:fs').appendFileSync('ran.txt', title));
      }
    });`;
    const root = projectOf({ [file]: spec, 'other.test.js': spec });
    const args = testArguments(root, { runner, file, title: ['group', title] });
    await run(args, root);
    expect(readFileSync(join(root, 'ran.txt'), 'utf8')).toBe(title);
  },
);

test.each(['playwright', 'vitest', 'jest'] as const)(
  'cancelling ends all that %s started',
  async (runner) => {
    // Each process holds a connection for as long as it lives.
    const alive = new Set<Socket>();
    const server = createServer((socket) => {
      alive.add(socket);
      socket.on('close', () => alive.delete(socket)).on('error', () => {});
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => {
      for (const socket of alive) socket.destroy();
      server.close();
    });
    const connects = `require('node:net').connect(${(server.address() as AddressInfo).port}, '127.0.0.1');`;
    const root = projectOf({
      'stubborn.cjs': `process.on('SIGINT', () => {}); ${connects}`,
      'web-server.cjs': `${connects} console.log('ready');`,
      'playwright.config.js':
        "module.exports = { webServer: { command: 'node web-server.cjs', wait: { stdout: /ready/ } } };",
      'a.test.js': `${heads[runner]}
    test('waits', () => new Promise(() => {
      require('node:child_process').spawn(process.execPath, ['stubborn.cjs'], { stdio: 'ignore' });
      ${connects}
    }));`,
    });
    const cancel = new AbortController();
    const running = run(
      testArguments(root, { runner, file: 'a.test.js', title: ['waits'] }),
      root,
      cancel.signal,
    );
    await expect.poll(() => alive.size, { timeout: 50_000 }).toBe(runner === 'playwright' ? 3 : 2);
    cancel.abort();
    await expect(running).rejects.toMatchObject({ code: 'CANCELLED' });
    await expect.poll(() => alive.size, { timeout: 10_000 }).toBe(0);
  },
);

test('a test that cannot be started says why', async () => {
  await expect(run(['a.js'], join(projectOf({}), 'missing'))).rejects.toThrow('missing');
});

test.each([
  ['on', 'refresh'],
  ['only', 'refresh'],
  ['off', 'off'],
])('with JUDGE_CACHE=%s, a re-judge uses %s', (setting, mode) => {
  const { root, remove } = createProject({ '.env': `JUDGE_CACHE=${setting}` });
  onTestFinished(remove);
  expect(freshCacheMode(openProject(root))).toBe(mode);
});
