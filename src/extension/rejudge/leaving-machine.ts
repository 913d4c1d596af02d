import { namedModel } from '../../providers/routing.js';
import { judgeOf } from '../../records/result.js';
import type { Services } from '../services.js';
import type { Plan } from './plan.js';

const isLocal = (model: string): boolean => /^(local|embedded)\//.test(model);

/** A test run can name a local judge for private material, and the editor sees only the project's own. It asks first. */
export async function mayLeaveMachine(
  services: Services,
  plans: readonly Pick<Plan, 'root' | 'input' | 'before'>[],
): Promise<boolean> {
  const checked = new Set<string>();
  for (const { root, input, before } of plans) {
    const ran = before && judgeOf(before);
    const setting = `${input.tier} ${root}`;
    if (!ran || !isLocal(ran) || input.model || input.jury || checked.has(setting)) continue;
    checked.add(setting);
    const now = await namedModel(await services.openProject(root), input.tier);
    if (!now || isLocal(now.id)) continue;
    const detail = `Its judge was ${ran}. The judge is now ${now.id} (${now.reason}).`;
    if (!(await services.actions.confirm('Send this response to another judge?', 'Send', detail)))
      return false;
  }
  return true;
}
