import { once, setMaxListeners } from 'node:events';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { JudgeError, type JudgeErrorCode, messageOf } from '../../records/errors.js';
import type { Jobs } from './jobs.js';
import { buffersOf, pack, type Parcel, unpack } from './parcels.js';

export interface JobRequest {
  name: keyof Jobs;
  args: Parcel;
  port: MessagePort;
}
/** An error loses its own fields between threads, so its code travels beside it. */
export type JobReply = { value: Parcel } | { error: Error; code?: JudgeErrorCode };

let running: { worker: Worker; failure: AbortSignal } | undefined;

/** Runs a job in the extension's worker thread, which starts on first need and again if it stops. It rejects as the job throws. */
export async function inWorker<Name extends keyof Jobs>(
  name: Name,
  ...args: Parameters<Jobs[Name]>
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  const reply = await ask(name, await pack(args));
  if ('value' in reply) return (await unpack(reply.value)) as Awaited<ReturnType<Jobs[Name]>>;
  throw reply.code ? new JudgeError(reply.code, reply.error.message) : reply.error;
}

async function ask(name: keyof Jobs, args: Parcel): Promise<JobReply> {
  const { worker, failure } = (running ??= start());
  const { port1, port2 } = new MessageChannel();
  try {
    worker.postMessage({ name, args, port: port2 } satisfies JobRequest, [port2, ...buffersOf(args)]);
    return (await once(port1, 'message', { signal: failure }))[0] as JobReply;
  } catch (error) {
    throw failure.aborted ? failure.reason : error;
  } finally {
    port1.close();
  }
}

function start(): NonNullable<typeof running> {
  // Bundled code runs from dist/cjs, and the worker is built beside it.
  const worker = new Worker(new URL('extension-worker.js', import.meta.url));
  const failure = new AbortController();
  // Each job that waits listens to it.
  setMaxListeners(0, failure.signal);
  const onStop = (cause: unknown): void => {
    if (running?.worker === worker) running = undefined;
    failure.abort(new Error(`Judge Lens's worker stopped: ${messageOf(cause)}`, { cause }));
  };
  worker.on('error', onStop);
  // It runs the user's config file, where `process.exit` ends the thread alone.
  worker.on('exit', (code) => onStop(`exit code ${code}`));
  return { worker, failure: failure.signal };
}
