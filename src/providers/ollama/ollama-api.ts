import * as z from 'zod';
import type { Settings } from '../../project/settings.js';
import { JudgeError } from '../../records/errors.js';
import type { ModelFacts } from '../../records/provider.js';
import { isOllamaCloudName } from '../destination.js';
import { readFailure } from '../failure.js';
import { ServerFailure, successful } from '../http.js';
import { now, withDeadline } from '../limits/waiting.js';
import { apiFetch } from '../transport/fetch.js';

// These look-ups use no SDK because a replay makes them too, and a replay loads none.

/** An address, and the settings that may name a proxy on the way to it. */
export interface OllamaServer {
  host: string;
  settings: Settings;
}

/** An installed model, as Ollama describes it. */
export interface OllamaModel extends ModelFacts {
  name: string;
  chats: boolean;
  thinks: boolean;
  cloud: boolean;
  architecture?: string;
  longestContext?: number;
}

const lookUpDeadlineMs = 10_000;
/** A burst of judgements shares one look-up, and a model that was just pulled is still seen at once. */
const freshForMs = 2000;
const failedForMs = 500;
/** A hung server is not waited for again by every replay. */
const hungForMs = 30_000;

const remote = { remote_host: z.string().optional() };
const listSchema = z.object({
  models: z
    .array(
      z.object({
        name: z.string(),
        digest: z.string().optional(),
        context_length: z.number().optional(),
        ...remote,
      }),
    )
    .nullable()
    .transform((models) => models ?? []),
});
type Listed = z.infer<typeof listSchema>['models'][number];

const showSchema = z.object({
  capabilities: z.array(z.string()).default(['completion']),
  details: z.object({ parameter_size: z.string().optional() }).optional(),
  model_info: z.record(z.string(), z.unknown()).nullish(),
  ...remote,
});

const remembered = new Map<string, { answer: Promise<unknown>; until: number }>();

function remember<T>(key: string, ms: number, lookUp: () => Promise<T>): Promise<T> {
  const known = remembered.get(key);
  if (known && now() < known.until) return known.answer as Promise<T>;
  const entry = { answer: lookUp(), until: Infinity };
  remembered.set(key, entry);
  entry.answer.then(
    () => (entry.until = now() + ms),
    (error) => (entry.until = now() + (isHang(error) ? hungForMs : failedForMs)),
  );
  return entry.answer;
}

function isHang(error: unknown): boolean {
  return error instanceof JudgeError && error.code === 'UNREACHABLE';
}

/** One more try, at once, gets past a stale connection without slowing a replay. */
function lookUp<T>(server: OllamaServer, path: string, schema: z.ZodType<T>, body?: object): Promise<T> {
  return lookUpOnce(server, path, schema, body).catch((error: unknown) => {
    if (readFailure(error).transience !== 'glitch') throw error;
    return lookUpOnce(server, path, schema, body);
  });
}

function lookUpOnce<T>(
  { host, settings }: OllamaServer,
  path: string,
  schema: z.ZodType<T>,
  body?: object,
): Promise<T> {
  const late = (): JudgeError =>
    new JudgeError(
      'UNREACHABLE',
      `Ollama at ${host} did not answer within ${lookUpDeadlineMs / 1000} s. Restart it.`,
    );
  return withDeadline(lookUpDeadlineMs, undefined, late, async (signal) => {
    const post = body && {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const response = await apiFetch(settings)(`${host}/api/${path}`, { signal, ...post });
    // Only /api/show can miss a model. Any other 404 comes from a server that is not Ollama.
    const answer =
      response.status === 404 && !body ? await response.text() : await (await successful(response)).json();
    const parsed = schema.safeParse(answer);
    if (parsed.success) return parsed.data;
    throw new JudgeError(
      'BAD_REPLY',
      `The server at ${host} does not answer like Ollama. Check JUDGE_OLLAMA_BASE_URL or OLLAMA_HOST.`,
    );
  });
}

function installed(server: OllamaServer): Promise<Listed[]> {
  return remember(
    `${server.host} tags`,
    freshForMs,
    async () => (await lookUp(server, 'tags', listSchema)).models,
  );
}

function findListed(models: readonly Listed[], name: string): Listed | undefined {
  const spellings = [name.toLowerCase(), `${name.toLowerCase()}:latest`];
  return models.find((listed) => spellings.includes(listed.name.toLowerCase()));
}

export async function describeOllamaModel(server: OllamaServer, name: string): Promise<OllamaModel> {
  const listed = findListed(await installed(server), name);
  const build = listed?.digest;
  // What a digest stands for never changes.
  return remember(`${server.host} show ${name} ${build}`, build ? Infinity : freshForMs, async () => {
    const shown = await lookUp(server, 'show', showSchema, { model: name });
    const info = shown.model_info ?? {};
    const architecture = z.string().safeParse(info['general.architecture']).data;
    const numberAt = (key: string): number | undefined => z.number().positive().safeParse(info[key]).data;
    return {
      name,
      build,
      architecture,
      parameters: numberAt('general.parameter_count') ?? parametersIn(shown.details?.parameter_size),
      longestContext: numberAt(`${architecture}.context_length`),
      vision: shown.capabilities.includes('vision'),
      thinks: shown.capabilities.includes('thinking'),
      chats: shown.capabilities.includes('completion') && !shown.capabilities.includes('embedding'),
      cloud: Boolean(shown.remote_host ?? listed?.remote_host),
    };
  });
}

/** The models that run on the server itself and can chat. One that Ollama cannot describe cannot run either. */
export async function installedChatModels(host: string, settings: Settings): Promise<OllamaModel[]> {
  const server = { host, settings };
  const onServer = (await installed(server)).filter(
    ({ name, remote_host }) => !remote_host && !isOllamaCloudName(name),
  );
  const models = await Promise.all(
    onServer.map(({ name }) =>
      describeOllamaModel(server, name).catch((error: unknown) => {
        if (error instanceof ServerFailure) return undefined;
        throw error;
      }),
    ),
  );
  return models.filter((model): model is OllamaModel => model !== undefined && model.chats && !model.cloud);
}

/** The context size with which a model is in memory now, if it is and the server says. */
export async function loadedContextOf(server: OllamaServer, name: string): Promise<number | undefined> {
  const loaded = await lookUp(server, 'ps', listSchema).catch(() => undefined);
  return findListed(loaded?.models ?? [], name)?.context_length;
}

export function ollamaVersionOf(server: OllamaServer): Promise<string> {
  const versionSchema = z.object({ version: z.string() });
  return remember(
    `${server.host} version`,
    freshForMs,
    async () => (await lookUp(server, 'version', versionSchema)).version,
  );
}

/** Reads a size such as "8.0B" or "134.52M". */
function parametersIn(size = ''): number | undefined {
  const [, amount, unit = ''] = /^([\d.]+)([KMBT])$/.exec(size) ?? [];
  return amount ? Number(amount) * 1000 ** ('KMBT'.indexOf(unit) + 1) : undefined;
}
