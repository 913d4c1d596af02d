import type * as vscode from 'vscode';
import type { SettingsLayer } from '../../project/settings.js';

const secretName = 'apiKeys';

/** API keys in the editor's secret storage, by the name of their variable. */
export class StoredKeys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async layer(): Promise<SettingsLayer> {
    const values = JSON.parse((await this.secrets.get(secretName)) ?? '{}') as Record<string, string>;
    return { source: "the editor's secret storage", values };
  }

  /** Without a value, the key is forgotten. */
  async set(name: string, value: string | undefined): Promise<void> {
    await this.secrets.store(secretName, JSON.stringify({ ...(await this.layer()).values, [name]: value }));
  }
}
