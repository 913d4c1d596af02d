import type { Socket } from 'node:net';
import type { ErrorRecord } from '../../../records/errors.js';
import type { Prompt, ProviderReply } from '../../../records/provider.js';

/** Copies of the package share a model process only if they agree on this. Raise it when the host's behaviour changes. */
export const protocolVersion = 2;

/** Processes that agree on all of this share one model process. */
export interface HostOptions {
  modelPath: string;
  build: string;
  /** The `package.json` of the project's node-llama-cpp. */
  runtimeManifest: string;
  prefixFolder: string;
}

/**
 * A connection carries one request and one response, and hanging up cancels the request.
 * One with no prompt waits for the model to load, and then stays open to say that the model is in use.
 */
export interface HostRequest {
  prompt?: Prompt;
}

export interface HostResponse {
  reply?: ProviderReply;
  error?: ErrorRecord;
}

export function send(socket: Socket, message: HostRequest | HostResponse): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** The peer's message, or nothing if it hangs up before the whole of it has come. */
export function receive<Message extends HostRequest | HostResponse>(
  socket: Socket,
): Promise<Message | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    socket.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      if (chunk.includes('\n')) resolve(JSON.parse(String(Buffer.concat(chunks.splice(0)))) as Message);
    });
    // An error is always followed by `close`.
    socket.on('error', () => undefined).on('close', () => resolve(undefined));
  });
}
