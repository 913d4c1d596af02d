import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import type * as NodeLlamaCpp from 'node-llama-cpp';
import { JudgeError, messageOf } from '../../../records/errors.js';
import { promptTokenizer } from './prompt-tokens.js';
import type { HostOptions } from './protocol.js';
import { SavedPrefixes } from './saved-prefixes.js';

type Runtime = typeof NodeLlamaCpp;

export interface LoadedModel {
  runtime: Runtime;
  model: NodeLlamaCpp.LlamaModel;
  tokenize: ReturnType<typeof promptTokenizer>;
  prefixes: SavedPrefixes;
}

// The CommonJS build turns import() into require(), which cannot load node-llama-cpp.
// eslint-disable-next-line @typescript-eslint/no-implied-eval
const importModule = new Function('url', 'return import(url)') as (url: string) => Promise<Runtime>;

/** Loads the project's own node-llama-cpp, and the model into it. */
export async function loadModel({
  modelPath,
  build,
  runtimeManifest,
  prefixFolder,
}: HostOptions): Promise<LoadedModel> {
  // llama.cpp gives the reason for a failure only in its log.
  let firstComplaint: string | undefined;
  const { runtime, llama } = await startRuntime(
    runtimeManifest,
    (message) => (firstComplaint ??= message.trim()),
  );
  firstComplaint = undefined;
  try {
    const model = await llama.loadModel({ modelPath });
    const prefixes = new SavedPrefixes(
      prefixFolder,
      `${build} ${llama.llamaCppRelease.release} ${llama.gpu}`,
    );
    return { runtime, model, tokenize: promptTokenizer(model), prefixes };
  } catch (cause) {
    throw new JudgeError(
      'INVALID_CONFIG',
      `Cannot load ${modelPath}: ${firstComplaint ?? messageOf(cause)}. Replace the file, update node-llama-cpp, or choose another model.`,
      { cause },
    );
  }
}

async function startRuntime(
  manifest: string,
  onError: (message: string) => void,
): Promise<{ runtime: Runtime; llama: NodeLlamaCpp.Llama }> {
  try {
    const runtime = await importModule(pathToFileURL(createRequire(manifest).resolve('node-llama-cpp')).href);
    const llama = await runtime.getLlama({
      build: 'never',
      logLevel: runtime.LlamaLogLevel.error,
      logger: (_, message) => onError(message),
    });
    // Its default is at least four threads, and threads beyond the cores spin while they wait for one another.
    llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
    return { runtime, llama };
  } catch (cause) {
    throw new JudgeError(
      'RUNTIME_MISSING',
      `node-llama-cpp does not start (${messageOf(cause)}). Install it again with its optional dependencies: npm install -D node-llama-cpp`,
      { cause },
    );
  }
}
