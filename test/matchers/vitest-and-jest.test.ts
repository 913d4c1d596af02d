import { describe, expect, test } from 'vitest';
import { prelude, slowMs } from './shared-cases.js';
import { useRun } from './use-run.js';

/** `mocks` is `vi` or `jest`. */
const commonCases = `
beforeAll(async () => {
  await expect(unique('setup')).toPassRubric();
});
test('twin', () => expect(unique('first')).toPassRubric());
test('twin', () => expect(unique('second')).toPassRubric());
describe('together', () => {
  test.concurrent('early', async () => {
    await sleep(50);
    await expect(unique('early')).toPassRubric();
  });
  test.concurrent('forgetful', async () => {
    await sleep(20);
    expect(unique('forgetful', 'hung')).toPassRubric();
  });
  test.concurrent('quick', () => {});
});
test('fake timers', async () => {
  mocks.useFakeTimers({ now: 0 });
  try {
    await expect(unique('faked')).toPassRubric();
  } finally {
    mocks.useRealTimers();
  }
});
let attempts = 0;
const retried = async () => {
  await expect(good).toPassRubric();
  if (attempts++ === 0) await expect(partial).toPassRubric();
};
`;

const forgetfulSetup = `
beforeAll(() => {
  expect(good).toScoreAtLeast(12);
});
test('after a forgetful setup', () => sleep(50));
`;

const fakedThroughout = `
mocks.useFakeTimers();
mocks.advanceTimersByTime(60_000);
test('a fake clock that has moved', async () => {
  await expect(unique('moved')).toPassRubric();
});
`;

function commonTests(run: ReturnType<typeof useRun>) {
  test('tests with one title keep their own results', () => {
    const twins = run.resultsOf('twin').map(({ variant, verdict }) => [variant, verdict!.input.botResponse]);
    expect(twins).toEqual([
      [undefined, 'About first'],
      ['#2', 'About second'],
    ]);
  });

  test('concurrent tests get their own results and their own forgotten awaits', () => {
    expect(run.resultsOf('early')).toMatchObject([{ title: ['together', 'early'], outcome: 'pass' }]);
    expect(['early', 'forgetful', 'quick'].map((title) => run.test(title).passed)).toEqual([
      true,
      false,
      true,
    ]);
    expect(run.test('forgetful').errors).toContain('toPassRubric was not awaited');
  });

  test('an assertion in beforeAll belongs to the file, which fails if it is not awaited', () => {
    expect(run.resultsOf(undefined)).toContainEqual(
      expect.objectContaining({ title: [], file: 'ferry.test.js', outcome: 'pass' }),
    );
    expect(run.output()).toMatch(/FAIL +(\.\/)?forgetful\.test\.js[^]*toScoreAtLeast was not awaited/);
  });

  test('judging works under fake timers, and is recorded at the real time', () => {
    expect(run.test('fake timers')).toMatchObject({ passed: true, errors: '' });
    expect(run.test('a fake clock that has moved')).toMatchObject({ passed: true, errors: '' });
    expect(run.resultsOf('fake timers')[0]!.at).toBeGreaterThan(Date.UTC(2020, 0));
  });

  test("a retry replaces the first attempt's results", () => {
    expect(run.resultsOf('retried')).toMatchObject([{ outcome: 'pass', previous: { outcome: 'pass' } }]);
  });
}

describe('Vitest, with the matchers in a setup file', () => {
  const header = `import { beforeAll, describe, expect, test, vi as mocks } from 'vitest';${prelude}`;
  const spec = `${header}${commonCases}
test('retried', { retry: 1 }, retried);
test('annotated', async ({ expect, task }) => {
  await expect(good).toPassRubric();
  const [{ message, attachment }] = task.annotations;
  expect(message).toBe('toPassRubric: pass (score 100)');
  expect(Buffer.from(attachment.body, 'base64').toString()).toContain('✓ Says noon');
});
test('polls', async () => {
  let attempt = 0;
  await expect.poll(() => (attempt++ < 2 ? partial : good), { timeout: 30_000 }).toPassRubric(); // polls
});
test('soft', async () => {
  await expect.soft(partial).toPassRubric();
  await expect.soft(unique('soft', 'garbled')).not.toPassRubric();
  await expect(good).toPassRubric();
});
test('forgotten soft', () => {
  expect.soft(good).toPassRubric();
});
test('out of time', { timeout: 300 }, async () => {
  await expect(unique('late', 'hung')).toPassRubric();
});
`;
  const run = useRun('vitest', {
    'vitest.config.js': `export default { test: { setupFiles: ['judge-lens/vitest'], testTimeout: 30_000, hookTimeout: 30_000 } };`,
    'ferry.test.js': spec,
    'forgetful.test.js': header + forgetfulSetup,
    'faked.test.js': header + fakedThroughout,
  });

  commonTests(run);

  test('the text is attached on a pass', () => {
    expect(run.test('annotated')).toMatchObject({ passed: true, errors: '' });
  });

  test('the attempts of expect.poll leave one result, at its line', () => {
    const line = spec.split('\n').findIndex((text) => text.endsWith('// polls')) + 1;
    expect(run.resultsOf('polls')).toMatchObject([{ outcome: 'pass', sites: [{ line }] }]);
  });

  test('soft failures and errors fail the test, which goes on', () => {
    expect(run.test('soft').errors).toMatch(/Unmet: Mentions bicycles[^]*could not be judged/);
    expect(run.resultsOf('soft').map(({ outcome, soft }) => [outcome, soft])).toEqual([
      ['fail', true],
      ['error', true],
      ['pass', false],
    ]);
    expect(run.test('forgotten soft').errors).toContain('toPassRubric was not awaited');
  });

  test('a timeout cancels the judgement and names the setting', () => {
    expect(run.test('out of time').errors).toMatch(/toPassRubric was still judging.*raise testTimeout/);
    expect(run.resultsOf('out of time')).toMatchObject([
      { error: { code: 'CANCELLED', input: { botResponse: 'About late' } } },
    ]);
    expect(run.output()).not.toContain('Unhandled');
  });
});

describe('Jest, with the matchers in a setup file', () => {
  const header = `const mocks = jest;${prelude}`;
  const run = useRun('jest', {
    'package.json': JSON.stringify({
      jest: { setupFilesAfterEnv: ['judge-lens/jest'], testTimeout: 30_000 },
    }),
    'forgetful.test.js': header + forgetfulSetup,
    'faked.test.js': header + fakedThroughout,
    'ferry.test.js': `${header}${commonCases}
describe('retries', () => {
  jest.retryTimes(1);
  test('retried', retried);
});
test('slow judge', async () => {
  await Promise.all([expect(unique('one', 'slow')).toPassRubric(), expect(good).toPassRubric()]);
  await sleep(100);
}, ${slowMs - 1000});
test('slow test', async () => {
  await expect(good).toPassRubric();
  await new Promise(() => {});
}, 500);
test('slow test with no judge', () => new Promise(() => {}), 100);
test('throws', () => { throw new Error('As it was thrown.'); });
test('calls back', (done) => { Promise.all([checkFerry(good)]).then(() => done(), done); });
xit('skipped', () => { checkFerry(good); });
test.each([['noon']])('each of %s', (word) => expect(unique(word)).toPassRubric());
describe('hooks', () => {
  beforeEach(() => expect(unique('late', 'hung')).toPassRubric(), 300);
  test('out of time in a hook', () => {});
});
`,
  });

  commonTests(run);

  test('judging time does not eat the timeout', () => {
    expect(run.test('slow judge')).toMatchObject({ passed: true, errors: '' });
  });

  test('tests still time out, throw, call back and take arguments', () => {
    expect(run.test('slow test').errors).toContain('Exceeded timeout of 500 ms');
    expect(run.test('slow test with no judge').errors).toMatch(
      /Exceeded timeout of 100 ms[^]*ferry\.test\.js/,
    );
    expect(run.test('throws').errors).toContain('As it was thrown.');
    expect([run.test('calls back'), run.test('each of noon')]).toMatchObject([
      { passed: true },
      { passed: true },
    ]);
  });

  test("a hook's timeout cancels the judgement and names the setting", () => {
    expect(run.test('out of time in a hook').errors).toContain('toPassRubric was still judging');
  });
});
