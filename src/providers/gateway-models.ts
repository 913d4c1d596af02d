import * as z from 'zod';
import type { Policy } from '../project/policy.js';
import type { Project } from '../project/project.js';
import { JudgeError, messageOf } from '../records/errors.js';
import { plainAddress } from './destination.js';
import { endpointOf } from './endpoint.js';
import { judgeNames } from './judge-definition.js';
import { addressOf } from './keys.js';
import { withDeadline } from './limits/waiting.js';
import { gatewayPrefix, isHosted, knownPrefixes, type ModelId, providerPrefix } from './model-id.js';
import { keyHeader } from './openai/key-header.js';
import { apiFetch } from './transport/fetch.js';
import { tryParseJson } from './try-parse-json.js';

const listDeadlineMs = 10_000;
/** A server that has no such route answers with one of these. */
const noSuchRoute = [400, 404, 405, 501];
const listedSchema = z.array(z.object({ id: z.string() }));
const listSchema = z.union([listedSchema, z.object({ data: listedSchema }).transform(({ data }) => data)]);

/** A gateway's model ids in lower case, or nothing if it keeps no list. */
type ModelList = string[] | undefined;

const lists = new WeakMap<Project, Map<string, Promise<ModelList>>>();

/** Refuses an id that could send material to a server which the user did not mean. It sends none itself. */
export async function assertUnambiguous(project: Project, policy: Policy, model: ModelId): Promise<void> {
  if (model.isExplicit) return;
  if (model.servedBy === 'gateway') {
    await assertNotAPrefix(project, policy, model.id);
    return assertNotAName(project, policy, model.id);
  }
  const gateway = addressOf(project.settings, 'gateway')?.value;
  const { id, servedBy } = model;
  if (gateway === undefined) return;
  if (isHosted(servedBy)) {
    if (plainAddress(addressOf(project.settings, servedBy)?.value ?? '') === plainAddress(gateway)) return;
  } else if (typeof servedBy === 'string' || servedBy.prefix === 'vscode/') {
    return;
  }
  const either = `Write ${gatewayPrefix}${id} for the gateway's model, or ${providerPrefix}${id} for the provider's.`;
  const listed = await gatewayModels(project).catch((error: unknown) => {
    throw new JudgeError(
      'UNREACHABLE',
      `"${id}" could also be a model of the gateway in JUDGE_GATEWAY_BASE_URL, which does not say what it has (${messageOf(error)}). ${either}`,
    );
  });
  if (has(listed, id)) {
    throw new JudgeError(
      'INVALID_CONFIG',
      `"${id}" starts with a provider's prefix, and the gateway lists a model of that id too. ${either}`,
    );
  }
}

/** Whether the gateway lists a model. Nothing, if it keeps no list or does not answer. */
export async function gatewayLists(project: Project, name: string): Promise<boolean | undefined> {
  const listed = await gatewayModels(project).catch(() => undefined);
  return listed && has(listed, name);
}

/** Ollama lists a model with its default tag, and serves it without. */
function has(listed: ModelList, id: string): boolean {
  return [id, `${id}:latest`].some((spelling) => listed?.includes(spelling.toLowerCase()));
}

/** A slip in `local/` must not send material to a gateway, which may be hosted. */
async function assertNotAPrefix(project: Project, policy: Policy, id: string): Promise<void> {
  const written = id.slice(0, id.indexOf('/') + 1);
  const meant = [...knownPrefixes(policy.providers).map(({ prefix }) => prefix), providerPrefix].find(
    (prefix) => resembles(written, prefix),
  );
  if (written === '' || meant === undefined || !addressOf(project.settings, 'gateway')) return;
  if (has(await gatewayModels(project).catch(() => undefined), id)) return;
  const fix = meant === providerPrefix ? `Put a known prefix after ${meant}.` : `Did you mean ${meant}?`;
  throw new JudgeError(
    'NO_MODEL',
    `No provider serves "${id}", and the gateway does not list it. ${fix} For a model of the gateway, write ${gatewayPrefix}${id}.`,
  );
}

/** An id with no prefix may be a judge's name that is misspelt, or was removed. Some gateways answer to any id. */
async function assertNotAName(project: Project, policy: Policy, id: string): Promise<void> {
  const names = judgeNames(policy);
  if (names.length === 0 || Object.hasOwn(policy.judges ?? {}, id)) return;
  if (addressOf(project.settings, 'gateway')) {
    const isKnownModel = Object.values(policy.judges ?? {}).some(({ model }) => model === id);
    const listed = await gatewayModels(project).catch(() => undefined);
    if (has(listed, id)) return;
    if (!names.some((name) => resembles(id, name)) && (isKnownModel || !listed)) return;
  }
  throw new JudgeError(
    'NO_MODEL',
    `No judge is named "${id}", and no gateway lists it. The config file names: ${names.join(', ')}. For a model of the gateway, write ${gatewayPrefix}${id}.`,
  );
}

function resembles(written: string, known: string): boolean {
  return editsBetween(written.toLowerCase(), known.toLowerCase()) <= Math.min(2, known.length / 3);
}

/** Levenshtein's distance. */
function editsBetween(first: string, second: string): number {
  let row = Array.from({ length: second.length + 1 }, (_, index) => index);
  for (let done = 0; done < first.length; done++) {
    const above = row;
    row = [done + 1];
    for (let index = 0; index < second.length; index++) {
      const replacing = (above[index] as number) + (first[done] === second[index] ? 0 : 1);
      row.push(Math.min(replacing, (above[index + 1] as number) + 1, (row[index] as number) + 1));
    }
  }
  return row.at(-1) as number;
}

/** A project asks once, and again only after a failure. */
function gatewayModels(project: Project): Promise<ModelList> {
  const address = addressOf(project.settings, 'gateway')?.value ?? '';
  const known = lists.get(project) ?? new Map<string, Promise<ModelList>>();
  lists.set(project, known);
  const list = known.get(address) ?? fetchModels(project);
  known.set(address, list);
  list.catch(() => known.delete(address));
  return list;
}

async function fetchModels({ settings }: Project): Promise<ModelList> {
  const { baseUrl, query, key } = endpointOf(settings, 'gateway', '', /\/chat\/completions$/);
  const url = new URL(`${baseUrl}/models`);
  url.search = new URLSearchParams(query).toString();
  const headers = keyHeader(settings, 'gateway', key?.value);
  const late = (): Error => new Error(`no answer within ${listDeadlineMs / 1000} s`);
  return withDeadline(listDeadlineMs, undefined, late, async (signal) => {
    const response = await apiFetch(settings)(url, { headers, signal });
    const body = await response.text();
    if (noSuchRoute.includes(response.status)) return undefined;
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const models = listSchema.safeParse(tryParseJson(body)).data;
    if (!models) throw new Error('its answer is no list of models');
    return models.map(({ id }) => id.toLowerCase());
  });
}
