import type { JudgeProvider } from '../../records/provider.js';
import { abortable } from './waiting.js';

interface Preparation {
  done: Promise<void>;
  waiting: number;
  controller: AbortController;
  ready?: boolean;
}

const preparations = new WeakMap<JudgeProvider, Map<string, Preparation>>();

/** Runs a provider's one-time work once for all who wait. It is cancelled only when all of them have left. */
export async function prepared(provider: JudgeProvider, model: string, signal?: AbortSignal): Promise<void> {
  const byModel = preparations.get(provider) ?? new Map<string, Preparation>();
  preparations.set(provider, byModel);
  let preparation = byModel.get(model);
  if (preparation?.ready) return;
  if (!preparation) {
    const controller = new AbortController();
    preparation = {
      done: Promise.resolve(provider.prepare?.(model, controller.signal)),
      waiting: 0,
      controller,
    };
    byModel.set(model, preparation);
  }
  preparation.waiting++;
  try {
    await abortable(preparation.done, signal);
    preparation.ready = true;
  } finally {
    if (--preparation.waiting === 0 && !preparation.ready) {
      byModel.delete(model);
      preparation.controller.abort();
    }
  }
}
