import { createRequire } from 'node:module';
import type { ExtensionContext } from 'vscode';
import { pause } from '../project/time-slices.js';

/** Loads the extension a chunk at a time, since all of it at once would hold up every other extension. */
export async function activate(context: ExtensionContext): Promise<void> {
  const load = createRequire(import.meta.url);
  // The build lists them, each after those that it imports.
  for (const chunk of load('./extension-chunks.js') as string[]) {
    load(chunk);
    await pause();
  }
  (load('./extension-features.js') as typeof import('./activate.js')).activate(context);
}
