import type { Settings } from '../../project/settings.js';
import { parseAddress } from '../endpoint.js';

/** The variables that hold Ollama's address, strongest first. */
export const ollamaHostVariables = ['JUDGE_OLLAMA_BASE_URL', 'OLLAMA_HOST'];

const defaultPort = 11434;

/** Ollama's address, read as Ollama reads `OLLAMA_HOST`: only a bare host gets port 11434. */
export function ollamaHostOf(settings: Settings): string {
  for (const variable of ollamaHostVariables) {
    const setting = settings(variable);
    if (!setting) continue;
    const url = parseAddress(variable, { ...setting, value: spelledOut(setting.value) });
    // These tell a server to listen everywhere. Windows cannot connect to them.
    if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
    if (url.hostname === '[::]') url.hostname = '[::1]';
    return url.origin + url.pathname.replace(/(\/v1|\/api)?\/*$/, '');
  }
  return `http://127.0.0.1:${defaultPort}`;
}

function spelledOut(value: string): string {
  const address = value.replace(/^["']|["']$/g, '');
  if (address.includes('://')) return address;
  const asIPv6 = `http://[${address}]:${defaultPort}`;
  if (URL.canParse(asIPv6)) return asIPv6;
  const [, host, port = defaultPort, path = ''] = /^([^/]*?)(?::(\d+))?(\/.*)?$/s.exec(address) ?? [];
  return `http://${host || '127.0.0.1'}:${port}${path}`;
}
