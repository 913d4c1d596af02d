import { describe, expect, test } from 'vitest';
import { prelude } from './shared-cases.js';
import { useRun } from './use-run.js';

const helper = `
async function askAndCheck(expect, input) {
  await new Promise((resolve) => setTimeout(resolve, 60_000).unref());
  await expect(input).toPassRubric();
}
`;

const dropped = {
  'a function': 'slowCheck(good);',
  'a function that returns another': 'outer(good);',
  'an imported function': 'imported(expect, good);',
  resolves: 'expect(never).resolves.toPassRubric();',
  forEach: '[good].forEach(async (input) => { await never; await expect(input).toPassRubric(); });',
  'a named callback': '[good].forEach(slowCheck);',
  'a function that calls judgeResponse': 'judgeLater(good);',
  'Promise.all, caught': 'Promise.all([slowCheck(good)]).catch(() => {});',
  'Promise.all': 'Promise.all([good].map((input) => slowCheck(input)));',
};

const judged = 'await expect(await bot(q)).toPassRubric();';
/** The bot takes 500 ms, so each of these tests is over before its matcher is reached. */
const outrun = {
  'await forEach': `async () => { await qs.forEach(async (q) => { ${judged} }); }`,
  'await map': `async () => { await qs.map(async (q) => { ${judged} }); }`,
  'returned forEach': `() => qs.forEach(async (q) => { ${judged} })`,
  'returned map': `async () => qs.map(async (q) => { ${judged} })`,
  'unreturned then': '() => { bot(good).then((reply) => expect(reply).toPassRubric()); }',
  'stored and never awaited': '() => { const checking = chat.check(good); }',
};
const waiting = {
  'Promise.all of a map': `async () => { await Promise.all(qs.map(async (q) => { ${judged} })); }`,
  'returned then': '() => bot(good).then((reply) => expect(reply).toPassRubric())',
  'a promise that a timer resolves': `() => new Promise((end) => setTimeout(async () => { await chat.check(good); end(); }))`,
};
const slowBot = (header: string) => `${header}${prelude}
const qs = [good];
const bot = (q) => sleep(500).then(() => q);
const chat = { async check(q) { ${judged} } };
${Object.entries({ ...waiting, ...outrun })
  .map(([title, body]) => `test('${title}', ${body});`)
  .join('\n')}
`;

const cases = (never: string) => `${prelude}
const never = ${never};
const slowCheck = async (input) => { await never; await checkFerry(input); };
async function judgeLater(input) { await never; return judgeResponse(input); }
function outer(input) { return slowCheck(input); }
async function countDown(left) { if (left > 0) await countDown(left - 1); }
const pending = [];
const collect = (input) => pending.push(expect(input).toPassRubric());
const page = Object.freeze({ async check(input, ms) { await sleep(ms); await expect(input).toPassRubric(); } });
${Object.entries(dropped)
  .map(([title, code]) => `test('${title}', () => { ${code} });`)
  .join('\n')}
['awaited'].forEach((title) => test(title, async () => {
  countDown(2);
  collect(good);
  await Promise.all(pending);
  await checkFerry(good);
  await failureOf(() => checkFerry(partial));
}));
test('a method that fails in time', async () => {
  await expect(partial).not.toPassRubric();
  page.check(partial, 0);
  await sleep(500);
});
`;

const pendingForEver = 'new Promise(() => {})';
/** Behind `Object.freeze`, the source does not show what the method does. */
const late = (header: string) => `${header}
const page = Object.freeze({ async check() { await new Promise((resume) => (globalThis.go = resume)); await expect({ botResponse: 'Hi', rubric: ['Hi'], model: 'hung' }).toPassRubric(); } });
test('leaves a method running', () => { page.check(); });
test('outlasts it', async () => { globalThis.go(); await new Promise((resolve) => setTimeout(resolve, 50)); });
`;
const importHelper = `import { askAndCheck as imported } from './support/helper.js';`;
const vitest = `import { expect, test } from 'vitest'; import 'judge-lens/vitest';`;
const playwright = `import { expect, test } from 'judge-lens/playwright';`;
const jest = `require('judge-lens/jest');`;

describe.each([
  [
    'playwright',
    {
      'playwright.config.js': '',
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@support/*": ["./support/*"] } } }',
      'a.spec.ts': playwright + importHelper.replace('./support', '@support') + cases(pendingForEver),
      'slow-bot.spec.ts': slowBot(playwright),
      'late.spec.ts': late(playwright),
      'support/helper.ts': `${helper} export { askAndCheck };`,
    },
  ],
  [
    'vitest',
    {
      // Vitest itself waits for an unawaited `.resolves`.
      'a.test.ts':
        vitest +
        importHelper +
        cases('sleep(60_000)').replace('expect(never)', 'expect(sleep(1).then(() => good))'),
      'slow-bot.test.ts': slowBot(vitest),
      'late.test.ts': late(vitest),
      'support/helper.ts': `export * from './all.js';`,
      'support/all.ts': `export { check as askAndCheck } from './check.js';`,
      'support/check.ts': `${helper.replace('askAndCheck', 'check')} export { check };`,
      'index-only.test.ts': `${vitest}${importHelper} test('behind an index', () => { imported(expect, {}); });`,
    },
  ],
  [
    'jest',
    {
      'package.json': '{}',
      'a.test.js': `${jest} const { askAndCheck: imported } = require('./support');${cases(pendingForEver)}`,
      'slow-bot.test.js': slowBot(jest),
      'late.test.js': late(jest),
      'support/index.js': `${helper} module.exports = { askAndCheck };`,
    },
  ],
] as const)('%s, when a call that leads to a matcher is not awaited', (runner, files) => {
  const run = useRun(runner, files);

  test.each(Object.keys(dropped))('%s fails its test though the matcher is never reached', (title) => {
    // Vitest catches this one itself.
    const message =
      runner === 'vitest' && title === 'resolves' ? /was not awaited/ : /on line \d+ was not awaited/;
    expect(run.test(title)).toMatchObject({
      passed: false,
      errors: expect.stringMatching(message),
    });
  });

  test.each(Object.keys(outrun))('%s fails with a slow bot', (title) => {
    expect(run.test(title)).toMatchObject({
      passed: false,
      errors: expect.stringMatching(/on line \d+ was not awaited/),
    });
  });

  test.each(Object.keys(waiting))('%s passes with a slow bot', (title) => {
    expect(run.test(title)).toMatchObject({ passed: true, errors: '' });
    expect(run.resultsOf(title)).toMatchObject([{ outcome: 'pass' }]);
  });

  if (runner === 'vitest')
    test('so does a helper behind index files, in a file with no matcher', () => {
      expect(run.test('behind an index').errors).toContain('was not awaited');
    });

  test('a test that awaits, collects or catches its judgements is not blamed', () => {
    expect(run.test('awaited')).toMatchObject({ passed: true, errors: '' });
  });

  test('a failure that nothing catches fails its own test', () => {
    expect(run.test('a method that fails in time')).toMatchObject({
      passed: false,
      errors: expect.stringContaining('Unmet: Mentions bicycles'),
    });
    if (runner === 'vitest') expect(run.output()).toContain('Unhandled Rejection');
  });

  test('a matcher that is reached after its test has ended fails the file', () => {
    const failure = runner === 'playwright' ? run.test('outlasts it').errors : run.output();
    expect(failure).toMatch(/toPassRubric was not awaited[^\n]*\s+(?:[^]*?)late\.(test|spec)/);
  });
});

describe('jest, in a file that mocks fs', () => {
  const run = useRun('jest', {
    'package.json': '{}',
    'jsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
    'a.test.js': `jest.mock('fs'); ${jest}
const fs = require('fs'), { join } = require('path');
test('reading its source calls no mock', () => {
  join('a');
  expect(fs.existsSync).not.toHaveBeenCalled();
});`,
  });

  test('reading its source calls no mock', () => {
    expect(run.test('reading its source calls no mock')).toMatchObject({ passed: true, errors: '' });
  });
});
