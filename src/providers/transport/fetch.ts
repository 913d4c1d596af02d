import type { Settings } from '../../project/settings.js';
import type { Incoming, Outgoing } from './send.js';

const mostRedirects = 5;
const redirectStatuses = [301, 302, 303, 307, 308];
/** Any other header could hold a key. */
const harmlessHeaders = /^(accept|accept-encoding|range|if-range|user-agent)$/;

/** The HTTP client loads with the first request, which a replay may never make. */
let loading: Promise<typeof import('./send.js')> | undefined;

/** The fetch of every call to a judge. It resolves once the whole reply has come. */
export function apiFetch(settings: Settings): typeof fetch {
  return fetchReading(settings, async (body) => Buffer.concat((await body.toArray()) as Buffer[]));
}

/** A fetch that goes the same way as `apiFetch`, and streams the reply. */
export function downloadFetch(settings: Settings): typeof fetch {
  return fetchReading(settings, async function* (body, signal) {
    try {
      yield* body;
    } catch (dropped) {
      signal?.throwIfAborted();
      throw dropped;
    }
  });
}

type Body = ConstructorParameters<typeof Response>[0];

function fetchReading(
  settings: Settings,
  read: (body: Incoming['body'], signal?: AbortSignal) => Body | Promise<Body>,
): typeof fetch {
  return async (address, { method = 'GET', headers, body, signal, redirect } = {}) => {
    const outgoing = {
      url: new URL(address instanceof Request ? address.url : address),
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: (body ?? undefined) as string | undefined,
      signal: signal ?? undefined,
    };
    try {
      signal?.throwIfAborted();
      const incoming = await sendAndFollow(settings, outgoing, redirect !== 'manual');
      const init = { status: incoming.statusCode, headers: incoming.headers as Record<string, string> };
      if (method !== 'HEAD' && ![204, 205, 304].includes(init.status)) {
        return new Response(await read(incoming.body, outgoing.signal), init);
      }
      incoming.body.resume();
      return new Response(null, init);
    } catch (cause) {
      signal?.throwIfAborted();
      throw new TypeError('fetch failed', { cause });
    }
  };
}

async function sendAndFollow(settings: Settings, first: Outgoing, follows: boolean): Promise<Incoming> {
  const { send } = await (loading ??= import('./send.js'));
  for (let outgoing = first, redirects = 0; ; redirects++) {
    const incoming = await send(settings, outgoing);
    const next = follows && redirects < mostRedirects && redirected(outgoing, incoming);
    if (!next) return incoming;
    incoming.body.resume();
    outgoing = next;
  }
}

/** Material goes only to the origin that the user named. A download may move on, without its key. */
function redirected(
  outgoing: Outgoing,
  { statusCode, headers: { location } }: Incoming,
): Outgoing | undefined {
  if (!redirectStatuses.includes(statusCode) || location === undefined) return undefined;
  const url = new URL(location, outgoing.url);
  const staysHome = url.origin === outgoing.url.origin;
  // The statuses below 307 turn a POST into a GET, which no judge answers.
  if (outgoing.body !== undefined && (!staysHome || statusCode < 307)) return undefined;
  const kept = Object.entries(outgoing.headers).filter(([name]) => staysHome || harmlessHeaders.test(name));
  return { ...outgoing, url, headers: Object.fromEntries(kept) };
}
