import type { Project } from '../project/project.js';
import { JudgeError, type JudgeErrorCode } from '../records/errors.js';
import { gatewayLists } from './gateway-models.js';
import { type OpenedModel, openModel } from './judge-model.js';
import { gatewayPrefix, parseModelId } from './model-id.js';

/** These are about the id. Any other failure may pass, as when a server is started or a key is set. */
const refusals: JudgeErrorCode[] = ['NO_MODEL', 'MODEL_NOT_FOUND', 'INVALID_CONFIG'];

/**
 * Throws if nothing serves a judge, and resolves to a sentence if that could not be found out.
 * It reads lists of models, and runs and downloads none. A hosted provider is not asked.
 */
export async function checkServed(project: Project, judge: string): Promise<string | undefined> {
  try {
    const model = await openModel(project, judge);
    await model.route.assertMeant?.();
    await model.describe?.();
    return await checkAtGateway(project, model);
  } catch (error) {
    if (!(error instanceof JudgeError) || refusals.includes(error.code)) throw error;
    return `It could not be checked. ${error.message}`;
  }
}

async function checkAtGateway(project: Project, opened: OpenedModel): Promise<string | undefined> {
  const { model } = opened.definition;
  if (typeof model !== 'string') return undefined;
  const { servedBy, name, isExplicit } = parseModelId(model, (await project.policy()).providers);
  if (servedBy !== 'gateway') return undefined;
  // This throws where there is no gateway.
  opened.route.backend();
  const isListed = await gatewayLists(project, name);
  if (isListed) return undefined;
  if (isListed === undefined) return 'It could not be checked, since the gateway gave no list of its models.';
  // Some gateways answer to ids that they do not list, such as Azure's deployments.
  if (isExplicit) return 'The gateway does not list it.';
  throw new JudgeError(
    'MODEL_NOT_FOUND',
    `No provider serves "${name}", and the gateway does not list it. If the gateway answers to it all the same, write ${gatewayPrefix}${name}.`,
  );
}
