import type { Socket } from 'node:net';
import { JudgeError } from '../../records/errors.js';
import type { Prompt, ProviderReply } from '../../records/provider.js';
import { connectToHost } from './host-process.js';
import { type HostOptions, type HostRequest, type HostResponse, receive, send } from './host/protocol.js';

/** An open connection for each model in use, which keeps its process alive until this one ends. */
const leases = new Map<string, Socket>();

/** Waits until the model is loaded, and keeps it so. */
export async function loadInHost(options: HostOptions, signal: AbortSignal): Promise<void> {
  const key = JSON.stringify(options);
  if (leases.get(key)?.destroyed === false) return;
  const { socket } = await exchange(options, {}, signal);
  leases.get(key)?.destroy();
  leases.set(key, socket.unref());
}

export async function completeInHost(
  options: HostOptions,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<ProviderReply> {
  await loadInHost(options, signal);
  const { socket, reply } = await exchange(options, { prompt }, signal);
  socket.destroy();
  return reply as ProviderReply;
}

async function exchange(
  options: HostOptions,
  request: HostRequest,
  signal: AbortSignal,
): Promise<{ socket: Socket; reply?: ProviderReply }> {
  // The process may be exiting from idleness just as this connects, so one silent hang-up is no failure.
  for (let attempt = 0; attempt < 2; attempt++) {
    const socket = await connectToHost(options, signal);
    const hangUp = (): void => void socket.destroy();
    const answer = receive<HostResponse>(socket);
    signal.addEventListener('abort', hangUp);
    if (signal.aborted) hangUp();
    else send(socket, request);
    const response = await answer;
    signal.removeEventListener('abort', hangUp);
    if (response && !response.error) return { socket, reply: response.reply };
    hangUp();
    if (response?.error) throw new JudgeError(response.error.code, response.error.message);
    signal.throwIfAborted();
  }
  throw new JudgeError(
    'SERVER_ERROR',
    `The process running ${options.modelPath} stopped twice without answering. It may be out of memory: close other programs, or choose a smaller model.`,
  );
}
