import { providerVariables } from '../../providers/catalog.js';
import { storedKeyName } from '../../providers/keys.js';
import { invalidInput } from '../../records/errors.js';
import { assertTrusted } from '../actions/actions.js';
import { inertText } from '../actions/inert-text.js';
import { askText, pickOne } from '../actions/pickers.js';
import type { Services } from '../services.js';
import { pickProject } from '../workspace/pick-project.js';
import type { StoredKeys } from './stored-keys.js';

const title = 'Set API Key';

/** Stores a key for the server at which a project reaches a provider. `variable` names the provider's key. */
export async function setApiKey(services: Services, keys: StoredKeys, variable: unknown): Promise<void> {
  assertTrusted();
  const root = await pickProject(services.results, title);
  if (!root) return;
  const { settings } = await services.openProject(root);
  const { values } = await keys.layer();
  const items = providerVariables.map((variables) => {
    const name = storedKeyName(settings, variables.provider);
    const own = settings(variables.keyVariable);
    const description = [
      name ?? variables.keyVariable,
      name && values[name] && 'stored',
      own && `this project uses the one from ${own.source}`,
    ];
    return { ...variables, name, own, description: inertText(description.filter(Boolean).join(', ')) };
  });
  const picked =
    items.find(({ keyVariable }) => keyVariable === variable) ??
    (await pickOne(items, {
      title,
      placeHolder: 'For which provider?',
      matchOnDescription: true,
    }));
  if (!picked) return;
  const { name, own, keyVariable, urlVariable } = picked;
  if (!name)
    throw invalidInput(`Set ${urlVariable} to the server's address first. A key is stored for one server.`);
  const typed = await askText({
    title,
    prompt: inertText(
      `${name} goes into the editor's secret storage, and into no file. Leave it empty to forget the stored key.`,
    ),
    password: true,
  });
  if (typed === undefined) return;
  const key = typed.trim() || undefined;
  await keys.set(name, key);
  if (key && own) {
    return services.actions.notify(
      'Warning',
      `${keyVariable} is stored, but this project goes on using the one from ${own.source}. Change or remove it there.`,
    );
  }
  services.actions.notify(
    'Information',
    key
      ? `${keyVariable} is stored. The editor uses it for that server where a project sets none. Tests in a terminal still need the variable.`
      : `${keyVariable} is forgotten.`,
  );
}
