import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

async function listen(handle: (request: IncomingMessage, response: ServerResponse) => void) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server };
}

/** A hub that redirects to a storage server on another origin, as the real one does. A number is a status to answer. */
export async function startHub(files: Record<string, Buffer | string | number>) {
  const seen: {
    at: 'hub' | 'storage';
    method?: string;
    file: string;
    authorization?: string;
    range?: string;
  }[] = [];
  const note = (at, { method, url = '', headers: { authorization, range } }: IncomingMessage) => {
    const file = url.slice(1).replace('/resolve/main', '');
    seen.push({ at, method, file, authorization, range });
    return files[file] ?? 404;
  };
  const hub = {
    seen,
    /** Sends a body. Replace it to stall, drop or alter a transfer. */
    deliver: (response: ServerResponse, body: Buffer): unknown => response.end(body),
  };

  const storage = await listen((request, response) => {
    const whole = Buffer.from(note('storage', request) as Buffer);
    const from = Number(/^bytes=(\d+)-/.exec(request.headers.range ?? '')?.[1] ?? 0);
    response.writeHead(request.headers.range ? 206 : 200, {
      'content-length': whole.length - from,
      ...(request.headers.range && { 'content-range': `bytes ${from}-${whole.length - 1}/${whole.length}` }),
    });
    hub.deliver(response, whole.subarray(from));
  });
  const front = await listen((request, response) => {
    const file = note('hub', request);
    if (typeof file === 'number') return response.writeHead(file).end();
    response
      .writeHead(302, { location: storage.url + request.url, 'x-linked-etag': `"${sha256(file)}"` })
      .end();
  });

  const close = () => [front, storage].forEach(({ server }) => server.close().closeAllConnections());
  return Object.assign(hub, { url: front.url, close });
}
