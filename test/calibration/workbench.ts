import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { judge } from '../../src/engine/judge.js';
import { openProject } from '../../src/project/project.js';
import { outcomeOf } from '../../src/records/result.js';
import { writeResult } from '../../src/store/results.js';
import { startJudgeServer } from '../support/judge-server.js';
import { createProject, repository } from '../support/temp-project.js';

export const png = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

/** Cases from a script such as `pp pf`: each word is a label and then what the test judge will say. */
export const casesOf = (script) =>
  script
    .trim()
    .split(/\s+/)
    .map(([label, verdict], index) => ({
      name: `case-${index}`,
      expected: label === 'p' ? 'pass' : 'fail',
      input: {
        botResponse: `Reply ${index} ${verdict === 'p' ? 'apple' : 'pear'}`,
        rubric: ['Mentions apple'],
      },
    }));

/** Starts the built command. `done` resolves when it ends. */
export function startCli(cwd, args, env = {}) {
  const child = spawn(process.execPath, [join(repository, 'dist/esm/cli.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  return { child, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

/** A project with a judge of its own and `cases.json`, removed when the test ends. */
export async function workbench(cases, serverOptions = {}, files = {}) {
  const server = await startJudgeServer(serverOptions);
  const folder = createProject({
    '.env': Object.entries(server.env)
      .map((pair) => pair.join('='))
      .join('\n'),
    ...(cases && { 'cases.json': JSON.stringify({ cases }, null, 2) }),
    ...files,
  });
  onTestFinished(async () => {
    await server.close();
    folder.remove();
  });
  const { root } = folder;
  const project = openProject(root);
  return {
    ...folder,
    server,
    project,
    file: join(root, 'cases.json'),
    read: (path = 'cases.json') => readFileSync(join(root, path), 'utf8'),
    cli: (line, env = {}) => startCli(root, line.split(' '), env).done,
    /** Judges an input and records the result, as a matcher does. */
    async assert(title, input, more = {}) {
      const verdict = await judge(input, { project });
      folder.write('bot.spec.ts', '');
      return writeResult(root, {
        file: 'bot.spec.ts',
        title: [title],
        runner: 'vitest',
        run: 'one',
        ordinal: 0,
        sites: [{ file: 'bot.spec.ts', line: 7, column: 1 }],
        matcher: 'toPassRubric',
        negated: false,
        soft: false,
        at: Date.now(),
        outcome: outcomeOf(verdict, more.negated ?? false),
        verdict,
        ...more,
      });
    },
  };
}
