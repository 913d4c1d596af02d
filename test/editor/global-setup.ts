import '../support/isolate-environment.js';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect } from '@playwright/test';
import { startCodeServer } from './code-server.js';

/** One server for the whole suite. Each window has an extension host of its own. */
export default async function globalSetup() {
  // A model hub whose every download stops a quarter of the way through.
  const hub = createServer(({ method }, response) => {
    response.writeHead(200, { 'content-length': 4e6 });
    if (method === 'HEAD') response.end();
    else response.write(Buffer.alloc(1e6));
  }).listen(0, '127.0.0.1');
  await once(hub, 'listening');
  process.env.HF_ENDPOINT = `http://127.0.0.1:${(hub.address() as AddressInfo).port}`;

  const server = await startCodeServer();
  process.env.EDITOR_URL = server.url;
  return async () => {
    await server.stop();
    hub.close();
    expect([...server.hostsAskedFor], 'The editor tried to reach outside hosts').toEqual([]);
  };
}
