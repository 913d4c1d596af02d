import type * as vscode from 'vscode';
import type { SettingsLayer } from '../../project/settings.js';

const secretName = 'apiKeys';
const source = "the editor's secret storage";

/**
 * Whether storing a key can mend an error. The project's own key is used before a stored one, so it cannot
 * when that was refused. Errors are recorded as text, which says which key to set, or where the key came from.
 */
export function isMendedByStoredKey(message: string): boolean {
  return /\bSet \w+_API_KEY\b/.test(message) || message.includes(`_API_KEY (from ${source})`);
}

/** API keys in the editor's secret storage, by their `storedKeyName`. */
export class StoredKeys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async layer(): Promise<SettingsLayer> {
    const stored = JSON.parse((await this.secrets.get(secretName)) ?? '{}') as Record<string, string>;
    // A name with no address in it would be sent to any.
    const values = Object.fromEntries(Object.entries(stored).filter(([name]) => name.includes('://')));
    return { source, values };
  }

  /** Without a value, the key is forgotten. */
  async set(name: string, value: string | undefined): Promise<void> {
    await this.secrets.store(secretName, JSON.stringify({ ...(await this.layer()).values, [name]: value }));
  }
}
