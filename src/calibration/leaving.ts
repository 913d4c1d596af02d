import { setImmediate } from 'node:timers/promises';
import { startJudgement } from '../engine/judgement.js';
import { type Juror, seatPanel } from '../engine/panel.js';
import type { Project } from '../project/project.js';
import { isOllamaCloudName } from '../providers/destination.js';
import { isHosted, parseModelId } from '../providers/model-id.js';
import { JudgeError } from '../records/errors.js';
import { type JudgeOptions, listOf } from '../records/input.js';
import type { AssertionResult } from '../records/result.js';
import type { Seat } from '../records/seat.js';
import { cacheEntries } from '../store/cache.js';

/** A judge that had some material, or was meant to. Without `model`, nothing says who that was. */
export interface EarlierJudge extends Seat {
  model?: string;
  /** The gateway of the time, where `model` may have been its id or a judge's name. */
  gateway?: string;
}

/** Material that a command would judge on a judge which the user did not name in that command. */
export interface Sending {
  voters: Pick<JudgeOptions, 'model' | 'jury' | 'tier'> & { image?: unknown };
  /** Who had each piece of the material. One list serves where it was only ever judged whole. */
  pieces: readonly (readonly EarlierJudge[])[];
}

/** Locally judged material that would go to a server which has not had it. */
export interface Leaving {
  /** How many of the sendings. */
  count: number;
  /** The judges, in words. */
  from: string;
  to: string;
}

/** Who judged a result, or would have but for an error. */
export function earlierJudges({
  verdict,
  error,
}: Pick<AssertionResult, 'verdict' | 'error'>): EarlierJudge[] {
  if (verdict?.votes.length) return verdict.votes;
  const input = verdict?.input ?? error?.input;
  // An error records `JUDGE_MODEL`, which a tier may have overruled.
  const meant = listOf(input?.jury ?? input?.model ?? (input?.tier ? undefined : error?.judge?.split(' + ')));
  if (meant.length === 0) return [{}];
  return meant.map((model) => {
    const destination = error?.destinations?.[model];
    return isHosted(parseModelId(model).servedBy)
      ? { model, destination }
      : { model, gateway: destination?.server };
  });
}

/**
 * The one rule of every command and editor action: material that a local judge had goes to no other server
 * unasked, unless the model there is known to run on this machine. It sends no material itself.
 */
export async function findLeaving(
  project: Project,
  sendings: Iterable<Sending>,
): Promise<Leaving | undefined> {
  const panels = new Map<string, Juror[]>();
  const [from, to] = [new Set<string>(), new Set<string>()];
  let gateways: Gateways | undefined;
  let count = 0;
  for (const { voters, pieces } of sendings) {
    const guarded = pieces.filter((earlier) => earlier.some(wasLocal));
    if (guarded.length === 0) continue;
    const key = JSON.stringify([voters.model, voters.jury, voters.tier, voters.image !== undefined]);
    const panel = panels.get(key) ?? (await jurorsOffMachine(project, voters));
    panels.set(key, panel);
    if (panel.length === 0) continue;
    if (guarded.flat().some(({ destination }) => !destination))
      gateways ??= await gatewaysOfFirstRelease(project);
    let isLeaving = false;
    for (const earlier of guarded) {
      const strangers = panel.filter(
        (juror) => !earlier.some((judge) => isAtServerOf(judge, juror, gateways)),
      );
      if (strangers.length === 0) continue;
      isLeaving = true;
      for (const { model = 'a judge that is not on record', modelId } of earlier.filter(wasLocal))
        from.add(inWords(model, modelId));
      for (const { model, isNamed, modelId } of strangers) to.add(inWords(model.id, isNamed && modelId));
    }
    if (isLeaving) count++;
  }
  return count > 0 ? { count, from: [...from].join(', '), to: [...to].join(', ') } : undefined;
}

/** The jurors that these voters stand for, less those whose model is known to run on this machine. */
export async function jurorsOffMachine(
  project: Project,
  { model, jury, tier, image }: Sending['voters'],
): Promise<Juror[]> {
  const input = { model, jury: jury && [...jury], tier, image: image === undefined ? undefined : '' };
  try {
    const panel = await seatPanel(input, startJudgement({ project, cache: 'on' }));
    return panel.filter(({ staysOnMachine }) => !staysOnMachine);
  } catch (error) {
    // With no judge nothing is sent, and the command reports that in its own way.
    if (error instanceof JudgeError && error.code === 'NO_MODEL') return [];
    throw error;
  }
}

/** Where no destination is on record, only an id that names a hosted service rules out a local one. */
function wasLocal({ model = '', destination }: EarlierJudge): boolean {
  if (destination) return destination.local;
  const { servedBy, name } = parseModelId(model);
  return !isHosted(servedBy) && !(servedBy === 'local' && isOllamaCloudName(name));
}

/** For each model id, the gateways that have served it. */
type Gateways = Map<string, Set<string>>;

/** The first release recorded no destination, but it cached a gateway's votes with that server as their build. */
async function gatewaysOfFirstRelease(project: Project): Promise<Gateways> {
  const { providers } = await project.policy();
  const gateways: Gateways = new Map();
  for (const entry of cacheEntries(project.root)) {
    // The editor asks this on the thread that all its extensions share.
    await setImmediate();
    if (!('input' in entry) || entry.destination || entry.build === undefined) continue;
    if (parseModelId(entry.model, providers).servedBy === 'gateway')
      gateways.set(entry.model, (gateways.get(entry.model) ?? new Set<string>()).add(entry.build));
  }
  return gateways;
}

function isAtServerOf(
  { model, destination, gateway }: EarlierJudge,
  juror: Juror,
  gateways?: Gateways,
): boolean {
  const { server } = juror.destination;
  if (destination) return destination.server === server;
  if (model === undefined || parseModelId(model).id !== juror.modelId) return false;
  if (gateway !== undefined) return gateway === server;
  return [...(gateways?.get(model) ?? [])].every((earlier) => earlier === server);
}

function inWords(name: string, modelId: string | false | undefined): string {
  return modelId ? `${name} (${modelId})` : name;
}
