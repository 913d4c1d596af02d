import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { configSchema, type JudgeConfig } from '../records/config.js';
import { JudgeError, messageOf } from '../records/errors.js';
import { describeIssues } from '../records/issues.js';
import type { ProviderCode } from './provider-code.js';
import { captureProviders, type RegisteredProvider, registerProvider } from './provider-registry.js';

export const configFiles = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map(
  (ending) => `config/aiJudge.config.${ending}`,
);

/** What a project's config file decides. */
export interface Policy extends Omit<JudgeConfig, 'providers'> {
  /** Relative to the root; absent when the project has none. */
  file?: string;
  providers: RegisteredProvider[];
  /** The code that built its providers and models. Absent when it built none. */
  code?: ProviderCode;
}

/** Runs the project's config file, if it has one. */
export async function loadPolicy(root: string): Promise<Policy> {
  const file = configFiles.find((candidate) => existsSync(join(root, candidate)));
  if (!file) return { providers: [] };
  const path = join(root, file);
  // jiti's Babel replaces these, which turns off a test runner's source maps.
  const { prepareStackTrace, stackTraceLimit } = Error as {
    prepareStackTrace?: unknown;
    stackTraceLimit: number;
  };
  const { createJiti } = await import('jiti/static');
  const requireTypeScript = createJiti(path, { moduleCache: false });
  const { cache } = createRequire(path);
  const loadedBefore = new Set(Object.keys(cache));
  let config: JudgeConfig = {};
  try {
    // Loading is synchronous so that no other project's config can register a provider meanwhile.
    const providers = captureProviders(() => {
      config = configOf(requireTypeScript(path) as Record<string, unknown>);
      for (const [name, provider] of Object.entries(config.providers ?? {})) registerProvider(name, provider);
    });
    const buildsModels =
      providers.length > 0 ||
      Object.values(config.judges ?? {}).some(({ model }) => typeof model === 'object');
    const code = buildsModels ? await (await import('./provider-code.js')).readConfigCode(path) : undefined;
    return { ...config, file, providers, code };
  } catch (cause) {
    throw new JudgeError('INVALID_CONFIG', `${path}: ${messageOf(cause)}`, { cause });
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    // jiti leaves JSON and CommonJS files to Node, whose cache would hide an edit from the editor.
    for (const loaded of Object.keys(cache)) {
      const isOwn = loaded.startsWith(root + sep) && !loaded.split(sep).includes('node_modules');
      if (isOwn && !loadedBefore.has(loaded)) Reflect.deleteProperty(cache, loaded);
    }
  }
}

/** jiti gives a module with no default export as its own default. */
function configOf(exported: Record<string, unknown>): JudgeConfig {
  const parsed = configSchema.safeParse({ ...(exported.default as object) });
  if (!parsed.success)
    throw new Error(`${describeIssues(parsed.error)}. Use: export default defineConfig({ … })`);
  return parsed.data;
}
