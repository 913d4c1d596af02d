import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, vi } from 'vitest';
import { judge } from '../../src/engine/judge.js';
import { openProject } from '../../src/project/project.js';
import { JudgeError } from '../../src/records/errors.js';
import { createProject } from '../support/temp-project.js';

export interface Seen {
  path: string;
  headers: IncomingHttpHeaders;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each test reads its own API's fields
  body: any;
  at: number;
  closed: Promise<unknown>;
}

/** Returns a body to send with HTTP 200, a `Response`, or `hang` after doing what it likes with the socket. */
export type Handler = (seen: Seen, call: number, outgoing: ServerResponse) => unknown;
export const hang = Symbol('hang');

let servers = 0;

/** A server that lives for one test. Its address has a path of its own, since the system reuses ports. */
export async function serve(handle: Handler) {
  const seen: Seen[] = [];
  const load = { now: 0, peak: 0 };
  const base = `/s${servers++}`;
  const server = createServer(async (incoming, outgoing) => {
    const sent = await text(incoming);
    const request = {
      path: incoming.url!.slice(base.length),
      headers: incoming.headers,
      body: sent ? JSON.parse(sent) : undefined,
      at: performance.now(),
      closed: once(outgoing, 'close'),
    };
    load.peak = Math.max(load.peak, ++load.now);
    const result = await handle(request, seen.push(request) - 1, outgoing);
    load.now--;
    if (result === hang) return;
    const response = result instanceof Response ? result : Response.json(result);
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`, seen, load };
}

export const failure = (status: number, error: unknown, headers?: Record<string, string>) =>
  Response.json({ error: typeof error === 'string' ? { message: error } : error }, { status, headers });

export const passing = JSON.stringify({ r1: { quote: 'noon', why: 'It gives the time.', answer: 'yes' } });

export const completion = (choice: object = {}, rest: object = {}) => ({
  choices: [{ finish_reason: 'stop', message: { role: 'assistant', content: passing }, ...choice }],
  usage: { prompt_tokens: 300, completion_tokens: 20, prompt_tokens_details: { cached_tokens: 256 } },
  ...rest,
});

export const claudeMessage = (rest: object = {}) => ({
  type: 'message',
  content: [{ type: 'text', text: passing }],
  stop_reason: 'end_turn',
  usage: {
    input_tokens: 40,
    output_tokens: 20,
    cache_read_input_tokens: 256,
    cache_creation_input_tokens: 4,
  },
  ...rest,
});

export const ollamaReply = (rest: object = {}) => ({
  message: { role: 'assistant', content: passing },
  done: true,
  done_reason: 'stop',
  prompt_eval_count: 300,
  eval_count: 20,
  ...rest,
});

export interface FakeModel {
  billions?: number;
  capabilities?: string[];
  architecture?: string;
  context?: number;
  cloud?: boolean;
}

/** Answers as Ollama does. `asked` holds the requests that would have run a model. */
export async function serveOllama(
  models: Record<string, FakeModel>,
  handle: Handler = ({ body }) =>
    ollamaReply(body.logprobs && { logprobs: [{ top_logprobs: [{ token: 'Yes', logprob: 0 }] }] }),
  version = '0.24.0',
) {
  const asked: Seen[] = [];
  const server = await serve((seen, _call, outgoing) => {
    const { path, body } = seen;
    if (path === '/api/version') return { version };
    if (path === '/api/tags') {
      const listed = Object.entries(models).map(([name, { cloud }]) => ({
        name,
        digest: `digest of ${name}`,
        ...(cloud && { remote_host: 'https://cloud.invalid' }),
      }));
      return { models: listed };
    }
    if (path === '/api/ps') {
      const last = asked.at(-1)?.body;
      return { models: last ? [{ name: last.model, context_length: last.options?.num_ctx ?? 4096 }] : [] };
    }
    const model = models[body.model] ?? models[`${body.model}:latest`];
    if (!model) return Response.json({ error: `model '${body.model}' not found` }, { status: 404 });
    if (path !== '/api/show') return handle(seen, asked.push(seen) - 1, outgoing);
    const { billions = 8, capabilities = ['completion'], architecture = 'llama', context = 32_768 } = model;
    return {
      capabilities,
      model_info: {
        'general.architecture': architecture,
        'general.parameter_count': billions * 1e9,
        [`${architecture}.context_length`]: context,
      },
    };
  });
  return { ...server, asked };
}

export const ferry = { botResponse: 'The ferry leaves at noon.', rubric: ['Gives the departure time.'] };
export const numbered = (index: number) => ({ botResponse: `Ferry ${index} leaves at noon.` });

/** A project for one test, with these variables in its environment. `ask` judges `ferry` with some changes. */
export function projectWith(env: Record<string, string | undefined>, files: Record<string, string> = {}) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const folder = createProject(files);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    folder.remove();
  });
  const project = openProject(folder.root);
  const ask = (input: object = {}, options: object = {}) =>
    judge({ ...ferry, ...input }, { project, ...options });
  return { ...folder, project, ask };
}

/** A gateway that answers through `handle`, and a project that uses it. */
export async function gatewayWith(handle: Handler, env: Record<string, string> = {}) {
  const server = await serve(handle);
  return { ...server, ...projectWith({ JUDGE_GATEWAY_BASE_URL: server.url, JUDGE_MODEL: 'judge', ...env }) };
}

export const providers = ['anthropic', 'openai', 'openrouter', 'groq', 'nvidia', 'gateway'];
export const keyVariableOf = (name: string) =>
  name === 'gateway' ? 'JUDGE_API_KEY' : `${name.toUpperCase()}_API_KEY`;
export const keyOf = (name: string) => `sk-${Buffer.from(name).toString('hex')}-Zq81LmVw0Xc7Ttb4`;
export const goodReplyOf = (name: string) => (name === 'anthropic' ? claudeMessage() : completion());

/** Sets every provider's key, so that one going to the wrong server would show. */
export async function hosted(name: string, handle: Handler = () => goodReplyOf(name), env = {}, files = {}) {
  const server = await serve(handle);
  const project = projectWith(
    {
      ...Object.fromEntries(providers.map((each) => [keyVariableOf(each), keyOf(each)])),
      [name === 'gateway' ? 'JUDGE_GATEWAY_BASE_URL' : `${name.toUpperCase()}_BASE_URL`]: server.url,
      JUDGE_MODEL: name === 'gateway' ? 'maker/judge' : `${name}/maker/judge`,
      ...env,
    },
    files,
  );
  return { ...server, ...project };
}

/** The `JudgeError` that a judgement ends in. Every such message is one line. */
export async function errorOf(judgement: Promise<unknown>) {
  const error = await judgement.then(
    (verdict) => verdict,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(JudgeError);
  expect((error as JudgeError).message).not.toContain('\n');
  return error as JudgeError;
}

export const pngBase64 =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
export const gifBase64 = 'R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7';
export const png = Buffer.from(pngBase64, 'base64');
export const gif = Buffer.from(gifBase64, 'base64');
