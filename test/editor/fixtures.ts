import { test as base } from '@playwright/test';
import { startJudgeServer } from '../support/judge-server.js';
import { createProject } from '../support/temp-project.js';
import { onPath } from './code-server.js';
import { Editor } from './editor.js';

export { expect } from '@playwright/test';

export type JudgeServer = Awaited<ReturnType<typeof startJudgeServer>>;
export type TempProject = ReturnType<typeof createProject>;

export const dotenvOf = (values: Record<string, string>) =>
  Object.entries(values)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');

/** `project` is an empty project whose `.env` names `judge`. Fill it, then `editor.open(project.root)`. */
export const test = base.extend<{ judge: JudgeServer; project: TempProject; editor: Editor }>({
  launchOptions: [
    ({ launchOptions }, use) =>
      use({
        ...launchOptions,
        executablePath: onPath('chromium', 'chromium-browser'),
        args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
      }),
    { scope: 'worker' },
  ],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async judge({}, use) {
    const server = await startJudgeServer();
    await use(server);
    await server.close();
  },
  async project({ judge }, use) {
    const project = createProject({ '.env': dotenvOf(judge.env) });
    await use(project);
    project.remove();
  },
  editor: ({ page }, use) => use(new Editor(page)),
});
