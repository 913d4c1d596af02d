import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { repository } from '../support/temp-project.js';

export function onPath(...names: string[]) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
}

/** The others start seconds after a window opens, and the lenses are then drawn afresh under a click. */
const builtIns = [
  'javascript',
  'json',
  'json-language-features',
  'theme-defaults',
  'theme-seti',
  'typescript-basics',
];

const userSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'json.schemaDownload.enable': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'telemetry.telemetryLevel': 'off',
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

/** Real VS Code with the packaged extension installed, in scratch folders. Its PATH holds no `node`. */
export async function startCodeServer({ workspaceTrust = false } = {}) {
  const launcher = onPath('code-server');
  const prefix = process.env.CODE_SERVER_PREFIX ?? (launcher && dirname(dirname(launcher)));
  if (!prefix)
    throw new Error('Put code-server on the PATH, or set CODE_SERVER_PREFIX to where it is installed.');
  const scratch = mkdtempSync(join(tmpdir(), 'judge-lens-editor-'));
  const folders = {
    user: join(scratch, 'data/User'),
    extensions: join(scratch, 'extensions'),
    builtIns: join(scratch, 'built-ins'),
    bin: join(scratch, 'bin'),
  };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
  writeFileSync(join(folders.user, 'settings.json'), JSON.stringify(userSettings));

  cpSync(join(repository, 'test/editor/house-model'), join(folders.extensions, 'house-model'), {
    recursive: true,
  });

  for (const name of builtIns) {
    symlinkSync(join(prefix, 'share/code-server/lib/vscode/extensions', name), join(folders.builtIns, name));
  }

  const node = join(prefix, 'bin/node');
  const args = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    ...['--config', join(scratch, 'config.yaml')],
    ...['--user-data-dir', join(scratch, 'data')],
    ...['--extensions-dir', folders.extensions],
    ...['--builtin-extensions-dir', folders.builtIns],
  ];
  // Built-in extensions can send telemetry despite --disable-telemetry, so they are given no way out.
  const hostsAskedFor = new Set<string>();
  const deadEnd = createServer().listen(0, '127.0.0.1').unref();
  deadEnd.on('connect', ({ url }, socket) => {
    hostsAskedFor.add(url!);
    socket.destroy();
  });
  await once(deadEnd, 'listening');
  // VSCODE_CLI keeps the server from asking a login shell for its PATH.
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: '{}',
    PATH: folders.bin,
    VSCODE_CLI: '1',
    HTTPS_PROXY: `http://127.0.0.1:${(deadEnd.address() as AddressInfo).port}`,
  };
  execFileSync(node, [...args, '--install-extension', join(repository, 'judge-lens.vsix')], { env });

  const server = spawn(
    node,
    [
      ...args,
      ...['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--session-socket', join(scratch, 'session.sock')],
      ...['--disable-telemetry', '--disable-update-check', '--disable-proxy'],
      // A closed window's extension host would otherwise wait for hours to be reconnected.
      ...['--reconnection-grace-time', '1'],
      ...(workspaceTrust ? [] : ['--disable-workspace-trust']),
    ],
    { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] },
  );
  const exited = once(server, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    let output = '';
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output);
        if (address) resolve(address[1]!);
      });
    }
    void exited.then(() => reject(new Error(`code-server stopped:\n${output}`)));
  });
  return {
    url,
    scratch,
    hostsAskedFor,
    async stop() {
      process.kill(-server.pid!, 'SIGKILL');
      await exited;
      deadEnd.close();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
