import { earlierJudges, findLeaving, type Leaving } from '../../calibration/leaving.js';
import type { RecordedInput } from '../../records/input.js';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import type { Plan } from './plan.js';

/** A test run can name a local judge for private material, and the editor sees only the project's own. It asks first. */
export async function mayLeaveMachine(
  services: Services,
  plans: readonly Pick<Plan, 'root' | 'input' | 'before'>[],
): Promise<boolean> {
  for (const root of new Set(plans.map((plan) => plan.root))) {
    const here = plans.filter((plan) => plan.root === root);
    // An assertion with no result may hold material that the cache, or another assertion, has seen judged.
    const inputs = here.map(({ input }) => input as RecordedInput);
    const onRecord = here.every(({ before }) => before)
      ? []
      : await inWorker('earlierJudgesOf', root, inputs);
    const sendings = here.map(({ input, before }, at) => ({
      voters: input,
      pieces: before ? [earlierJudges(before)] : (onRecord[at] ?? []),
    }));
    const leaving = await findLeaving(await services.openProject(root), sendings);
    if (!(await confirmLeaving(services, leaving))) return false;
  }
  return true;
}

/** Whether to go on. It asks only if something is leaving. */
export async function confirmLeaving({ actions }: Services, leaving: Leaving | undefined): Promise<boolean> {
  if (!leaving) return true;
  const detail = `Its judge was ${leaving.from}. The judge is now ${leaving.to}, on another server.`;
  return actions.confirm('Send this response to another judge?', 'Send', detail);
}
