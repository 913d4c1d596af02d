import { createServer, type Socket } from 'node:net';
import { toErrorRecord } from '../../../records/errors.js';
import { loadModel } from './load-model.js';
import { ModelSession } from './model-session.js';
import { type HostOptions, type HostRequest, receive, send } from './protocol.js';
import { TurnQueue } from './turn-queue.js';

/** Long enough for Playwright to replace a worker, which it does after every failed test. */
const lingerMs = 10_000;
/** An editor stays connected all day, and should not hold gigabytes for that long. */
const idleMs = 300_000;

const [address = '', options = ''] = process.argv.slice(2);
const queue = new TurnQueue();
const server = createServer((socket) => void serve(socket));
const session = loadModel(JSON.parse(options) as HostOptions).then((loaded) => new ModelSession(loaded));
let loadFailed = false;
let connections = 0;
let requests = 0;
let exitTimer: NodeJS.Timeout | undefined;

session.catch(() => (loadFailed = true));
// The process that started this one stops reading once it has heard that line.
process.stdout.on('error', () => undefined);
server.listen(address, () => {
  process.stdout.write('listening\n');
  scheduleExit();
});

async function serve(socket: Socket): Promise<void> {
  const hungUp = new AbortController();
  connections++;
  requests++;
  scheduleExit();
  socket.on('close', () => {
    hungUp.abort();
    connections--;
    scheduleExit();
  });
  try {
    const { prompt } = (await receive<HostRequest>(socket)) ?? {};
    const model = await session;
    const reply =
      prompt &&
      (await queue.run(prompt, async () => {
        hungUp.signal.throwIfAborted();
        return model.complete(prompt, hungUp.signal);
      }));
    send(socket, { reply });
  } catch (error) {
    // The next attempt should meet a new process, since the user may have fixed the cause by then.
    if (loadFailed) server.close();
    send(socket, { error: toErrorRecord(error) });
  } finally {
    requests--;
    scheduleExit();
  }
}

function scheduleExit(): void {
  clearTimeout(exitTimer);
  if (requests > 0 && connections > 0) return;
  exitTimer = setTimeout(
    () => {
      server.close();
      process.exit();
    },
    connections > 0 ? idleMs : lingerMs,
  );
}
