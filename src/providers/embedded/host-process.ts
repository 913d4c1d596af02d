import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { lstat, mkdir, readFile, writeFile } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { JudgeError } from '../../records/errors.js';
import { withFileLock } from '../../project/file-lock.js';
import { hostScript } from './host-script.js';
import { type HostOptions, protocolVersion } from './host/protocol.js';

/** Connects to this user's process for a model, and starts it if there is none. */
export async function connectToHost(options: HostOptions, signal: AbortSignal): Promise<Socket> {
  const folder = await privateFolder();
  const key = createHash('sha256')
    .update(JSON.stringify([protocolVersion, options]))
    .digest('hex');
  const addressFile = join(folder, key);
  const connectToKnown = async (): Promise<Socket> => {
    const socket = connect({ path: await readFile(addressFile, 'utf8') });
    await once(socket, 'connect');
    return socket;
  };
  return connectToKnown().catch(() =>
    withFileLock(addressFile, signal, () =>
      connectToKnown().catch(async () => {
        // Whoever reads it half-written fails to connect, and then waits for this lock.
        await writeFile(addressFile, await startHost(folder, options));
        return connectToKnown();
      }),
    ),
  );
}

/** Prompts hold private material, so the socket lives where only this user can reach it. */
async function privateFolder(): Promise<string> {
  // Windows has no user id here, but gives each user a temporary folder.
  const user = process.getuid?.();
  const folder = join(tmpdir(), `judge-lens-${user ?? 'host'}`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = await lstat(folder);
  if (user !== undefined && (uid !== user || (mode & 0o077) !== 0)) {
    throw new JudgeError(
      'STORAGE',
      `${folder} is open to other users, so the embedded model will not listen there. Remove it, or point TMPDIR at a folder of your own.`,
    );
  }
  return folder;
}

async function startHost(folder: string, options: HostOptions): Promise<string> {
  const name = randomBytes(8).toString('hex');
  const address = process.platform === 'win32' ? `\\\\.\\pipe\\judge-lens-${name}` : join(folder, name);
  // NODE_OPTIONS would bring a debugger or a test runner's loader along.
  const { NODE_OPTIONS, ...env } = process.env;
  const child = spawn(process.execPath, [hostScript, address, JSON.stringify(options)], {
    // In the editor, execPath is Electron.
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    cwd: folder,
    // It serves other workers too, so it must survive this one's process group.
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    await new Promise((resolve, reject) => {
      child.stdout.once('data', resolve);
      child.once('error', reject).once('exit', (code) => {
        reject(
          new JudgeError(
            'RUNTIME_MISSING',
            `${hostScript} exited with code ${code} before it could listen at ${address}. Install judge-lens again.`,
          ),
        );
      });
    });
    return address;
  } finally {
    child.stdout.destroy();
    child.unref();
  }
}
