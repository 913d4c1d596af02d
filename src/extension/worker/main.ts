import { parentPort } from 'node:worker_threads';
import { JudgeError } from '../../records/errors.js';
import type { JobReply, JobRequest } from './in-worker.js';
import { jobs } from './jobs.js';
import { buffersOf, pack, unpack } from './parcels.js';

async function replyTo({ name, args }: JobRequest): Promise<JobReply> {
  try {
    const job = jobs[name].bind(jobs) as (...args: unknown[]) => unknown;
    return { value: await pack(await job(...((await unpack(args)) as unknown[]))) };
  } catch (error) {
    return { error: error as Error, code: error instanceof JudgeError ? error.code : undefined };
  }
}

parentPort?.on('message', (request: JobRequest) => {
  void replyTo(request).then((reply) =>
    request.port.postMessage(reply, 'value' in reply ? buffersOf(reply.value) : []),
  );
});
