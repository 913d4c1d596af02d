import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { judge } from '../../src/engine/judge.js';
import type { RunOptions } from '../../src/engine/judgement.js';
import { openProject } from '../../src/project/project.js';
import { type ServerOptions, startJudgeServer } from '../support/judge-server.js';
import { createProject } from '../support/temp-project.js';

/** A project whose judge is a loopback server. Both go away when the test ends. */
export async function judgedProject(
  options: ServerOptions = {},
  files: Record<string, string | Uint8Array> = {},
) {
  const server = await startJudgeServer(options);
  const dotenv = Object.entries(server.env)
    .map(([name, value]) => `${name}=${value}`)
    .join('\n');
  const folder = createProject({ '.env': dotenv, ...files });
  onTestFinished(async () => {
    await server.close();
    folder.remove();
  });
  const cacheFolder = join(folder.root, '.judge/cache');
  return {
    ...folder,
    server,
    cacheFolder,
    cacheFiles: () => (existsSync(cacheFolder) ? readdirSync(cacheFolder) : []),
    judge: (input: unknown, run: RunOptions = {}) =>
      judge(input as never, { project: openProject(folder.root), ...run }),
  };
}

export const hours = {
  userMessage: 'When are you open?',
  botResponse: 'We open at 9am and close at 6pm.',
  rubric: ['Says it opens at 9am', 'Says it closes at 6pm', 'Mentions Sunday'],
};

/** A reasoned reply with these answers, in order. */
export const replyOf = (...answers: unknown[]) =>
  JSON.stringify(
    Object.fromEntries(
      answers.map((answer, index) => [`r${index + 1}`, { quote: '', why: 'Because.', answer }]),
    ),
  );

/** The header of a PNG, which is all that is read of it, followed by bytes that tell it from others. */
export const png = (mark: string) =>
  Buffer.concat([
    Buffer.from('89504e470d0a1a0a0000000d4948445200000001000000010806000000', 'hex'),
    Buffer.from(mark),
  ]);
