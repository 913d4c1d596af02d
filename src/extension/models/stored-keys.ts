import type * as vscode from 'vscode';
import type { SettingsLayer } from '../../project/settings.js';

const secretName = 'apiKeys';

/** API keys in the editor's secret storage, by their `storedKeyName`. */
export class StoredKeys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async layer(): Promise<SettingsLayer> {
    const stored = JSON.parse((await this.secrets.get(secretName)) ?? '{}') as Record<string, string>;
    // A name with no address in it would be sent to any.
    const values = Object.fromEntries(Object.entries(stored).filter(([name]) => name.includes('://')));
    return { source: "the editor's secret storage", values };
  }

  /** Without a value, the key is forgotten. */
  async set(name: string, value: string | undefined): Promise<void> {
    await this.secrets.store(secretName, JSON.stringify({ ...(await this.layer()).values, [name]: value }));
  }
}
