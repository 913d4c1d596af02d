import http, { type IncomingHttpHeaders, type IncomingMessage, type RequestOptions } from 'node:http';
import https from 'node:https';
import type { Readable } from 'node:stream';
import { Axios, type AxiosRequestConfig } from 'axios';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import type { Settings } from '../../project/settings.js';
import { isLoopback, proxyDispatcher, proxyInSettings } from './proxy.js';

export interface Outgoing {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface Incoming {
  statusCode: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

type Agents = Pick<AxiosRequestConfig, 'httpAgent' | 'httpsAgent'>;

const connectDeadlineMs = 10_000;
const reuse = { keepAlive: true, timeout: 5000 };
const directAgents: Agents = { httpAgent: new http.Agent(reuse), httpsAgent: new https.Agent(reuse) };
const agentsByProxy = new Map<string, Agents>();

/** A bare client, which neither parses a body nor throws for a status. */
const client = new Axios({
  adapter: 'http',
  responseType: 'stream',
  // It would read the process environment alone, and proxy this machine too.
  proxy: false,
  maxRedirects: 0,
  transport: { request: requestOrGiveUp },
});

/**
 * Sends one request by the way that its address calls for, and follows no redirect. Node's `fetch` would not
 * do: it gives up after five minutes, which the editor's copy cannot be told not to, and a test may mock it.
 */
export async function send(settings: Settings, { url, ...request }: Outgoing): Promise<Incoming> {
  const dispatcher = isLoopback(url) ? undefined : proxyDispatcher();
  if (dispatcher) {
    return dispatcher.request({
      ...request,
      origin: url.origin,
      path: url.pathname + url.search,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }
  const { body, ...rest } = request;
  const { status, headers, data } = await client
    .request<Readable>({
      ...rest,
      ...agentsFor(settings, url),
      url: url.href,
      data: body,
    })
    .catch((error: Error) => {
      // axios's own error holds the request, and so the key.
      throw (error.cause as Error | undefined) ?? new Error(error.message);
    });
  return { statusCode: status, headers: { ...headers } as IncomingHttpHeaders, body: data };
}

/** A firewall that drops packets would otherwise hold each try for minutes. */
function requestOrGiveUp(
  options: RequestOptions,
  read: (reply: IncomingMessage) => void,
): http.ClientRequest {
  const protocol = options.protocol === 'https:' ? https : http;
  const request = protocol.request({ ...options, timeout: connectDeadlineMs }, read);
  return request.on('timeout', () => {
    if (request.socket?.connecting) request.destroy(new Error('connect timed out'));
  });
}

/** With none, a request goes through Node's global agents, where the editor puts its proxy. */
function agentsFor(settings: Settings, url: URL): Agents {
  if (isLoopback(url)) return directAgents;
  const proxy = proxyInSettings(settings, url);
  if (!proxy) return {};
  const agents = agentsByProxy.get(proxy.href) ?? {
    httpAgent: new HttpProxyAgent(proxy),
    httpsAgent: new HttpsProxyAgent(proxy, { keepAlive: true }),
  };
  agentsByProxy.set(proxy.href, agents);
  return agents;
}
