import { concurrencyOf, timeoutMsOf } from '../../project/run-settings.js';
import { JudgeError } from '../../records/errors.js';
import type { Backend } from '../backend.js';
import { readFailure, type Transience } from '../failure.js';
import { explainFailure, type FailureContext } from '../failure-message.js';
import { type Lane, laneOf, type ModelHealth } from './lane.js';
import { now, sleep, withDeadline } from './waiting.js';

const defaultConcurrency = 8;

/** The waits between tries, before jitter. A rate limit gets about a minute, which is its usual window. */
const backOffMs: Record<Transience, number[]> = {
  rateLimit: [500, 1000, 2000, 4000, 8000, 20_000, 40_000],
  busy: [500, 1000, 2000, 4000],
  glitch: [250, 750, 2000],
  down: [200],
};
const longestRetryAfterMs = 120_000;
const mostResendsAfterCrowding = 2;

/** After this many calls in a row have given up, the server is taken to be out for the next while. */
const outageCalls = 10;
const outageMemoryMs = 30_000;

/** One call to a model. */
export interface Call extends FailureContext {
  backend: Backend;
  signal?: AbortSignal;
}

type Send<T> = (signal: AbortSignal) => Promise<T>;
interface Timed<T> {
  value: T;
  /** The time in flight of the request that was answered. */
  ms: number;
}

/** Makes a call within its endpoint's queue, with a deadline on each request and back-off between them. */
export function limitedCall<T>(call: Call, prefix: string, send: Send<T>): Promise<Timed<T>> {
  const { backend, settings, signal } = call;
  const lane = laneOf(backend);
  const limit = concurrencyOf(settings) ?? backend.provider.concurrency ?? defaultConcurrency;
  const queuedAt = now();
  const enqueue = (): Promise<Timed<T>> =>
    lane.admit(
      limit,
      (ticket) => {
        assertWorthSending(lane.healthOf(call.id), queuedAt);
        return sendUntilAnswered(call, lane, ticket, send);
      },
      signal,
    );
  return backend.swapsModels ? lane.inTurn(call.id, prefix, enqueue, signal) : enqueue();
}

/** Runs `send` under the request deadline. */
export function withinDeadline<T>({ settings, backend, id, signal }: Call, send: Send<T>): Promise<T> {
  const ms = timeoutMsOf(settings);
  const late = (): JudgeError =>
    new JudgeError(
      'TIMEOUT',
      `${backend.label} gave no answer for ${id} within ${ms} ms. Raise JUDGE_TIMEOUT_MS, or use a faster judge.`,
    );
  return withDeadline(ms, signal, late, send);
}

async function sendUntilAnswered<T>(
  call: Call,
  lane: Lane,
  ticket: number,
  send: Send<T>,
): Promise<Timed<T>> {
  const health = lane.healthOf(call.id);
  let waits = 0;
  let resends = 0;
  let answersAtFailure = health.answers;
  let answersAtDispatch = health.answers;
  let abandonedAtDispatch = health.abandoned;
  const request = async (): Promise<Timed<T>> => {
    answersAtDispatch = health.answers;
    abandonedAtDispatch = health.abandoned;
    const started = now();
    try {
      const value = await withinDeadline(call, send);
      const ms = now() - started;
      health.answers++;
      health.outage = undefined;
      if (ms < timeoutMsOf(call.settings) / 2) lane.widen();
      return { value, ms };
    } catch (thrown) {
      if (isTimeout(thrown) && health.answers > answersAtDispatch) health.abandoned++;
      // This happens before the request gives up its slot, so that the next one already feels it.
      if (!call.signal?.aborted) easeOff(lane, thrown, wasCrowdedOut(thrown));
      throw thrown;
    }
  };
  // A server that answered others meanwhile is not hung: the request spent its deadline in the server's queue.
  // Nor is one that was busy with requests which ran out of time in that queue.
  const wasCrowdedOut = (thrown: unknown): boolean =>
    isTimeout(thrown) && (health.answers > answersAtDispatch || health.abandoned > abandonedAtDispatch);

  for (;;) {
    try {
      return await lane.dispatch(ticket, request, call.signal);
    } catch (thrown) {
      call.signal?.throwIfAborted();
      if (wasCrowdedOut(thrown) && resends++ < mostResendsAfterCrowding) continue;
      const { transience, retryAfterMs = 0 } = readFailure(thrown);
      if (!transience && !isTimeout(thrown)) throw thrown;
      // Being turned away while others get through is no reason to give up.
      if (isOverload(transience) && health.answers > answersAtFailure) waits = 0;
      answersAtFailure = health.answers;
      const wait = transience && backOffMs[transience][waits++];
      if (!wait || retryAfterMs > longestRetryAfterMs || isOut(health)) {
        const error = explainFailure(thrown, call);
        health.outage = { calls: (recentOutage(health)?.calls ?? 0) + 1, error, at: now() };
        throw error;
      }
      await sleep(retryAfterMs ? retryAfterMs + jittered(100) : jittered(wait), call.signal);
    }
  }
}

function easeOff(lane: Lane, thrown: unknown, crowdedOut: boolean): void {
  const { transience, retryAfterMs } = readFailure(thrown);
  if (crowdedOut || isOverload(transience)) lane.narrow();
  if (retryAfterMs && retryAfterMs <= longestRetryAfterMs) lane.pause(retryAfterMs);
}

/** In an outage a call still gets one try, unless it has been queued behind tries that are slow to fail. */
function assertWorthSending(health: ModelHealth, queuedAt: number): void {
  if (!health.outage || !isOut(health) || queuedAt > health.outage.at) return;
  const { code, message } = health.outage.error;
  if (code !== 'TIMEOUT' && code !== 'RATE_LIMITED') return;
  throw new JudgeError(code, `${message} This call was not sent, since those before it all failed that way.`);
}

function recentOutage({ outage }: ModelHealth): ModelHealth['outage'] {
  return outage && (outage.error.code === 'TIMEOUT' || now() - outage.at < outageMemoryMs)
    ? outage
    : undefined;
}

function isOut(health: ModelHealth): boolean {
  return (recentOutage(health)?.calls ?? 0) >= outageCalls;
}

function isTimeout(thrown: unknown): boolean {
  return thrown instanceof JudgeError && thrown.code === 'TIMEOUT';
}

function isOverload(transience: Transience | undefined): boolean {
  return transience === 'rateLimit' || transience === 'busy';
}

function jittered(ms: number): number {
  return ms * (0.5 + Math.random() / 2);
}
