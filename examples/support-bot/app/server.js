import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { env, stdout } from 'node:process';
import { json } from 'node:stream/consumers';
import { URL } from 'node:url';
import { answer } from './bot.js';

const page = readFileSync(new URL('index.html', import.meta.url));

const server = createServer(async (request, response) => {
  if (request.url === '/') return response.writeHead(200, { 'content-type': 'text/html' }).end(page);
  if (request.url !== '/api/chat') return response.writeHead(404).end();
  try {
    const { conversation } = await json(request);
    const body = JSON.stringify(answer(conversation));
    response.writeHead(200, { 'content-type': 'application/json' }).end(body);
  } catch {
    response.writeHead(400).end('Send { "conversation": [{ "role", "content" }] }.');
  }
});

server.listen(Number(env.PORT ?? 0), '127.0.0.1', () => {
  stdout.write(`Listening on http://127.0.0.1:${server.address().port}\n`);
});
