import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isFiltered } from '../../src/records/file-run.js';
import { readFileRuns } from '../../src/store/file-runs.js';
import { readResults, storedResults } from '../../src/store/results.js';
import { runCli, runNode } from '../support/run-built.js';
import { createProject, installBuild } from '../support/temp-project.js';
import { type Runner, runnerPackages, runRunner } from './run-runner.js';
import { prelude, startScriptedJudge } from './shared-cases.js';

vi.setConfig({ testTimeout: 240_000 });

const setUps = {
  playwright: {
    files: { 'playwright.config.js': 'export default { workers: 1 };' },
    header: `import { expect, test } from 'judge-lens/playwright';
const { describe, beforeAll, beforeEach } = test;`,
    agentHeader: `import { test } from '@playwright/test'; import { runAgentEval } from 'judge-lens/agent';`,
    filter: '-g',
  },
  vitest: {
    files: {},
    header: `import { beforeAll, beforeEach, describe, expect, test } from 'vitest'; import 'judge-lens/vitest';`,
    agentHeader: `import { test } from 'vitest'; import { runAgentEval } from 'judge-lens/agent';`,
    filter: '-t',
  },
  jest: {
    files: { 'package.json': '{}' },
    header: `require('judge-lens/jest');`,
    agentHeader: `const { runAgentEval } = require('judge-lens/agent');`,
    filter: '-t',
  },
};

const linesIn = (root: string) =>
  readResults(root).map(({ title, variant, agent, outcome, notRun }) =>
    [title.at(-1), variant, agent?.name, notRun ? `not run, ${notRun}` : outcome].filter(Boolean).join(': '),
  );

async function projectFor(runner: Runner, files: Record<string, string> = {}) {
  const { header } = setUps[runner];
  const project = createProject({ ...setUps[runner].files, ...files });
  const server = await startScriptedJudge();
  onTestFinished(project.remove);
  onTestFinished(() => server.close());
  installBuild(project.root, runnerPackages[runner]);
  const spec = (body: string, file = 'a.test.js') =>
    project.write(
      file,
      `${header}${prelude}
const passes = () => checkFerry(good);
const fails = () => checkFerry(partial);
const twice = async () => { await passes(); await passes(); };
${body}`,
    );
  /** Resolves to the results that there are afterwards. */
  const run = async (args: string[] = [], env = {}) => {
    const { output } = await runRunner(runner, project.root, { ...server.env, ...env }, args);
    expect(output).not.toMatch(/cannot record|Warning: (?!The 'NO_COLOR')/);
    return linesIn(project.root).sort();
  };
  const report = async () => (await runCli(project.root, ['report'])).stdout;
  return { ...project, server, spec, run, report };
}

describe.each(['playwright', 'vitest', 'jest'] as const)('in %s', (runner) => {
  const { filter, header, agentHeader } = setUps[runner];

  test('only the tests of today have results, and a filtered run keeps the others', async () => {
    const { root, spec, run, report } = await projectFor(runner);
    const rows = (words: string[]) =>
      runner === 'playwright'
        ? `for (const word of ${JSON.stringify(words)}) test('row ' + word, () => checkFerry(unique(word)));`
        : `test.each(${JSON.stringify(words)})('row %s', (word) => checkFerry(unique(word)));`;
    spec(`test('old name', fails); test('doomed', passes); test('shrinks', twice); test('stops', passes);
${rows(['one', 'two', 'three'])}`);
    expect(await run()).toHaveLength(8);

    const rest = `test('shrinks', passes); test('stops', () => {}); ${rows(['one', 'zwei'])}`;
    spec(`test('new name', passes); ${rest}`);
    const today = ['new name: pass', 'row one: pass', 'row zwei: pass', 'shrinks: pass'];
    expect(await run()).toEqual(today);
    expect(await report()).toContain('(4 results, 0 failed, 0 errored)');

    spec(`test('newer name', fails); ${rest}`);
    expect(await run([filter, 'row one'])).toEqual(today.slice(1));
    spec(`test.only('newer name', fails); ${rest}`);
    expect(await run([], { CI: '' })).toEqual(['newer name: fail', ...today.slice(1)]);

    spec(`test('newer name', passes); ${rest}`);
    renameSync(join(root, 'a.test.js'), join(root, 'b.test.js'));
    expect(await run()).toEqual(['newer name: pass', ...today.slice(1)]);

    await runCli(root, ['cache', 'prune']);
    expect([storedResults(root).length, readFileRuns(root).length]).toEqual([4, 1]);
    rmSync(join(root, 'b.test.js'));
    expect(await report()).toContain('(0 results');
  });

  test('a test that is skipped, or fails before an assertion, leaves no old pass', async () => {
    const { spec, write, run, report } = await projectFor(runner);
    const isDown = `const isDown = Boolean(process.env.BOT_IS_DOWN);
const boot = () => { if (isDown) throw new Error('down'); };`;
    spec(`${isDown}
test('throws first', async () => { boot(); await passes(); });
test('throws between', async () => { await passes(); boot(); await passes(); });
test('throws afterwards', async () => { await passes(); boot(); });
test('never judges', boot);
(isDown ? test.skip : test)('is skipped', passes);
(isDown ? describe.skip : describe)('group', () => { test('is in a skipped group', passes); });
const fixed = test.extend?.({ bot: [async ({}, use) => { boot(); await use(1); }, { auto: true }] });
(fixed ?? test)('fails in a fixture', async () => { boot(); await passes(); });
describe('each', () => { beforeEach(boot); test('fails in beforeEach', passes); });
describe('all', () => { beforeAll(boot); test('fails in beforeAll', passes); test('follows it', passes); });`);
    spec(`${isDown} (isDown ? test.skip : test)('is alone and skipped', passes);`, 'b.test.js');
    const before = await run();
    expect(before.filter((line) => line.endsWith(': pass'))).toHaveLength(11);

    expect(await run([], { BOT_IS_DOWN: '1' })).toEqual([
      'fails in a fixture: not run, failed',
      'fails in beforeAll: not run, failed',
      'fails in beforeEach: not run, failed',
      'follows it: not run, failed',
      'is alone and skipped: not run, skipped',
      'is in a skipped group: not run, skipped',
      'is skipped: not run, skipped',
      'throws afterwards: pass',
      'throws between: not run, failed',
      'throws between: pass',
      'throws first: not run, failed',
    ]);
    expect(await report()).toContain('(11 results, 0 failed, 0 errored, 9 not run)');
    expect((await run([filter, 'throws first'])).filter((line) => line.includes('not run'))).toHaveLength(8);
    expect(await run()).toEqual(before);

    write(
      'b.test.js',
      `${header} throw new Error('No key'); test('is alone and skipped', () => expect().toPassRubric());`,
    );
    expect(await run(['b.test.js'])).toContain('is alone and skipped: not run, unloaded');
  });

  test("an agent's deterministic checks are results, with no import but the agent's", async () => {
    const { root, write, run, report } = await projectFor(runner);
    const spec = (declare: string) =>
      write(
        'a.test.js',
        `${agentHeader}
${declare}, () => runAgentEval({ agent: () => ({ text: 'Done.' }), async run(t) {
  await t.send('Refund me');
  t.completed();
  t.calledTool('refund');
} }));`,
      );
    spec(`test('refunds'`);
    expect(await run()).toEqual(['refunds: completed: pass', 'refunds: refund: fail']);
    expect(readResults(root)[1]).toMatchObject({
      matcher: 'calledTool',
      check: { explanation: expect.stringContaining('No tool was called') },
      sites: expect.arrayContaining([expect.objectContaining({ line: 5 })]),
    });
    expect(await report()).toContain('(2 results, 1 failed, 0 errored)');
    spec(`test.skip('refunds'`);
    expect(await run()).toEqual([
      'refunds: completed: not run, skipped',
      'refunds: refund: not run, skipped',
    ]);
  });

  test('a run records its files, its tests, its filter and the commit', async () => {
    const { root, spec, write, run } = await projectFor(runner);
    const git = (...args: string[]) => execFileSync('git', args, { cwd: root, encoding: 'utf8' }).trim();
    git('init', '-q');
    git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--allow-empty', '-m', 'One');
    spec(`test('first', passes); describe('group', () => { test('second', passes); });`);
    spec(`test('third', passes);`, 'b.test.js');
    write('plain.test.js', `${header} test('plain', () => {});`);
    await run();
    const records = readFileRuns(root).sort((a, b) => a.file.localeCompare(b.file));
    const shared = { runner, commit: git('rev-parse', 'HEAD'), process: records[0].process };
    expect(records).toMatchObject([
      {
        ...shared,
        file: 'a.test.js',
        tests: [
          { title: ['first'], ending: 'passed' },
          { title: ['group', 'second'], ending: 'passed' },
        ],
      },
      { ...shared, file: 'b.test.js' },
    ]);
    await run([filter, 'first', 'a.test.js']);
    await run([filter, 'first', 'a.test.js']);
    const ofFile = readFileRuns(root).filter(({ file }) => file === 'a.test.js');
    expect(ofFile.sort((a, b) => a.at - b.at).map(isFiltered)).toEqual([false, true]);
  });
});

test("Vitest in a package, and then from the monorepo's root, gives each verdict once", async () => {
  const { root, spec, server } = await projectFor('vitest', {
    'vitest.config.js': `export default { test: { projects: ['packages/*'] } };`,
    'packages/bot/package.json': '{ "name": "bot", "type": "module" }',
    'packages/bot/vitest.config.js': 'export default {};',
  });
  const bot = join(root, 'packages/bot');
  const runIn = async (cwd: string, body: string) => {
    spec(body, 'packages/bot/a.test.js');
    await runRunner('vitest', cwd, server.env);
    return linesIn(bot);
  };
  expect(await runIn(bot, `test('a', fails); test('b', fails);`)).toEqual(['a: fail', 'b: fail']);
  expect(await runIn(root, `test('a', passes);`)).toEqual(['a: bot: pass']);
  expect(await runIn(bot, `test('a', fails);`)).toEqual(['a: fail']);
});

test('results from before runs were recorded show, until a run finds their tests gone', async () => {
  const { root, spec, run } = await projectFor('vitest');
  spec(`test('old name', fails); test('kept', passes);`);
  await run();
  rmSync(join(root, '.judge/runs'), { recursive: true });
  expect(linesIn(root).sort()).toEqual(['kept: pass', 'old name: fail']);
  spec(`test.skip('kept', passes);`);
  expect(await run()).toEqual(['kept: not run, skipped']);
});

test('each repeat in Vitest has its own result, and a retry replaces its attempt', async () => {
  const { spec, run, report } = await projectFor('vitest');
  const tests = (repeats: number) => `let calls = 0, tries = 0;
test('wavers', { repeats: ${repeats} }, () => (calls++ === 1 ? fails() : passes()));
test('retried', { retry: 1 }, () => (tries++ === 0 ? fails() : passes()));`;
  spec(tests(2));
  expect(await run()).toEqual([
    'retried: pass',
    'wavers: pass',
    'wavers: repeat 1: fail',
    'wavers: repeat 2: pass',
  ]);
  expect(await report()).toContain('(4 results, 1 failed');
  spec(tests(0));
  expect(await run()).toEqual(['retried: pass', 'wavers: pass']);
});

test.each(['vitest', 'jest'] as const)('a retry in %s that stops short is never green', async (runner) => {
  const { spec, run } = await projectFor(runner);
  const [setUp, options] = runner === 'jest' ? ['jest.retryTimes(1);', ''] : ['', '{ retry: 1 },'];
  spec(`${setUp} let calls = 0, tries = 0;
test('throws', ${options} async () => { await passes(); if (calls++) throw new Error('down'); await fails(); });
test('recovers', ${options} async () => { await passes(); if (!tries++) await fails(); });`);
  expect(await run()).toEqual(['recovers: pass', 'throws: not run, failed', 'throws: pass']);
});

test('a run that is killed before an assertion that had failed leaves its test short of green', async () => {
  const { spec, run } = await projectFor('vitest');
  spec(
    `test('a', async () => { await passes(); if (process.env.DIES) process.kill(process.pid, 'SIGKILL'); await fails(); });`,
  );
  expect(await run()).toEqual(['a: fail', 'a: pass']);
  expect(await run([], { DIES: '1' })).toEqual(['a: not run, failed', 'a: pass']);
});

test.each([['--no-isolate', '--maxWorkers=1'], ['--pool=threads'], ['--pool=vmThreads']])(
  'Vitest records every file under %s',
  async (...flags) => {
    const { spec, run } = await projectFor('vitest');
    const name = (title: string) =>
      ['a', 'b'].forEach((file) => spec(`test('${title} ${file}', passes);`, `${file}.test.js`));
    name('old');
    await run(flags);
    name('new');
    expect(await run(flags)).toEqual(['new a: pass', 'new b: pass']);
  },
);

test("Playwright's projects and repeats keep their own results, across parallel workers", async () => {
  const config = (names: string[]) =>
    `export default { fullyParallel: true, workers: 2, projects: ${JSON.stringify(names.map((name) => ({ name })))} };`;
  const { spec, write, run } = await projectFor('playwright', { 'playwright.config.js': config(['x', 'y']) });
  spec(`test('a', () => (test.info().repeatEachIndex === 0 && process.env.WAVERS ? fails() : passes()));
test('b', () => { test.skip(Boolean(process.env.WAVERS) && test.info().project.name === 'x'); return passes(); });`);
  await run();
  expect(await run(['--project=x', '--repeat-each=2'], { WAVERS: '1' })).toEqual([
    'a: x repeat 1: pass',
    'a: x: fail',
    'a: y: pass',
    'b: x: not run, skipped',
    'b: y: pass',
  ]);
  write('playwright.config.js', config(['x']));
  expect(await run()).toEqual(['a: x: pass', 'b: x: pass']);
});

test('a plain script counts as one test', async () => {
  const { root, write, server } = await projectFor('playwright');
  const run = async (body: string) => {
    write(
      'bot.js',
      `import { expect } from 'judge-lens/playwright';${prelude}
const down = () => { throw new Error('down'); };
${body}`,
    );
    await runNode(root, ['bot.js'], { env: server.env });
    return linesIn(root);
  };
  const judge = 'await checkFerry(good);';
  expect(await run(judge + judge)).toEqual(['pass', 'pass']);
  expect(await run(`${judge} down(); ${judge}`)).toEqual(['pass', 'not run, failed']);
  expect(await run(judge)).toEqual(['pass']);
  expect(await run(`down(); ${judge}`)).toEqual(['not run, failed']);
  expect(await run(`if (false) ${judge}`)).toEqual(['not run, skipped']);
  expect(readFileRuns(root)[0]).toMatchObject({ file: 'bot.js', runner: 'script' });

  write('bot.js', readFileSync(join(root, 'bot.js'), 'utf8').replace(/[^]*const down/, 'const down'));
  expect(linesIn(root)).toEqual([]);
});
