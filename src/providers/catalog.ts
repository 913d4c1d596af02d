/** The hosted providers, by the prefix of their model ids. */
export const hostedProviders = {
  anthropic: { label: 'Anthropic', baseUrl: 'https://api.anthropic.com' },
  openai: { label: 'OpenAI', baseUrl: 'https://api.openai.com/v1' },
  openrouter: { label: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1' },
  groq: { label: 'Groq', baseUrl: 'https://api.groq.com/openai/v1' },
  nvidia: { label: 'NVIDIA', baseUrl: 'https://integrate.api.nvidia.com/v1' },
};
export type HostedName = keyof typeof hostedProviders;
/** A provider that is reached with a key. The gateway serves the model ids that have no prefix. */
export type KeyedName = HostedName | 'gateway';

/** A provider, and the variables that hold its key and its address. */
export interface ProviderVariables {
  provider: KeyedName;
  label: string;
  keyVariable: string;
  urlVariable: string;
}

export function variablesOf(provider: KeyedName): ProviderVariables {
  if (provider === 'gateway') {
    return {
      provider,
      label: 'Gateway',
      keyVariable: 'JUDGE_API_KEY',
      urlVariable: 'JUDGE_GATEWAY_BASE_URL',
    };
  }
  const stem = provider.toUpperCase();
  const { label } = hostedProviders[provider];
  return { provider, label, keyVariable: `${stem}_API_KEY`, urlVariable: `${stem}_BASE_URL` };
}

/** Every provider that takes a key. */
export const providerVariables: readonly ProviderVariables[] = [
  ...(Object.keys(hostedProviders) as HostedName[]),
  'gateway' as const,
].map(variablesOf);

/** The judges that run on the user's machine and that we offer by name. */
export const recommendedModels = [
  {
    id: 'embedded/Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf',
    needs: 'the node-llama-cpp package and a 2.5 GB download; no server and no key',
  },
  { id: 'local/qwen3.5:4b', needs: 'Ollama, and: ollama pull qwen3.5:4b' },
  { id: 'local/qwen3.5:9b', needs: 'Ollama, and: ollama pull qwen3.5:9b' },
] as const;

/** Families tuned for judging, preferred when the config sets no `judgeModelHints`. */
export const defaultJudgeModelHints: readonly string[] = ['selene', 'prometheus', 'glider', 'flow-judge'];
