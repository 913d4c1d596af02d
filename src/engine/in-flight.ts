import { setMaxListeners } from 'node:events';
import { JudgeError } from '../records/errors.js';

interface Flight {
  result: Promise<unknown>;
  controller: AbortController;
  waiting: number;
}

const flights = new Map<string, Flight>();

export function cancelled(): JudgeError {
  return new JudgeError('CANCELLED', 'The judgement was cancelled.');
}

/** Runs `work` once for all who ask for `key` meanwhile. It is aborted when it fails or the last of them cancels. */
export async function shareInFlight<Value>(
  key: string,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<{ value: Value; joined: boolean }> {
  if (signal?.aborted) throw cancelled();
  const running = flights.get(key);
  const flight = running ?? launch(key, work);
  flight.waiting++;
  let cancel = (): void => undefined;
  try {
    const value = await new Promise<unknown>((resolve, reject) => {
      flight.result.then(resolve, reject);
      if (!signal) return;
      // One signal cancels a whole calibration, so thousands of listeners on it are no leak.
      setMaxListeners(0, signal);
      cancel = () => reject(cancelled());
      signal.addEventListener('abort', cancel);
    });
    return { value: value as Value, joined: running !== undefined };
  } catch (error) {
    if (flight.waiting === 1) flight.controller.abort();
    throw error;
  } finally {
    signal?.removeEventListener('abort', cancel);
    if (--flight.waiting === 0) flights.delete(key);
  }
}

function launch(key: string, work: (signal: AbortSignal) => Promise<unknown>): Flight {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const flight = { result: work(controller.signal), controller, waiting: 0 };
  flights.set(key, flight);
  return flight;
}
