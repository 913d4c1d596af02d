import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { maximumShare, share } from '../../src/cli/flags.js';
import { casesOf, startCli, workbench } from '../calibration/workbench.js';
import { lastMessageOf } from '../support/judge-server.js';

const isAboutPear = (request) => lastMessageOf(request).includes('pear');

test('gates decide the exit code, and false passes come first with the requirement that let them through', async () => {
  const { cli } = await workbench(casesOf(`pf fp ${'pp ff '.repeat(9)}`));
  const met = await cli(
    'calibrate cases.json --min-accuracy 90% --min-kappa 0.8 --max-false-pass 1 --max-false-pass-rate 10',
  );
  expect(met.code).toBe(0);
  expect(met.stdout).toContain('test-judge: 90% accuracy (18/20), kappa 0.80, false pass 1, false fail 1');
  expect(met.stdout).toMatch(
    /FALSE PASS {2}case-1 .*cases.json:13\)\n +let through by: Mentions apple.*\n +FALSE FAIL {2}case-0/,
  );
  for (const gate of [
    '--min-accuracy 0.91',
    '--min-kappa 0.81',
    '--max-false-pass 0',
    '--max-false-pass-rate 9%',
  ]) {
    expect(await cli(`calibrate cases.json ${gate}`)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('GATE NOT MET'),
    });
  }
});

test('judges whose ids end alike are told apart, and one that judged nothing has no figures', async () => {
  const { cli } = await workbench(casesOf('pp ff fp'), {
    reply: (request) => (request.model === 'c/alpha' ? { status: 400 } : undefined),
  });
  const { code, stdout } = await cli('calibrate cases.json --model a/alpha --model b/alpha --model c/alpha');
  expect(code).toBe(2);
  expect(stdout).toMatch(/^a\/alpha +2\/3 .*\nb\/alpha +2\/3 .*\nc\/alpha +0\/0 +not measured +- +- +- /m);
  expect(stdout).not.toMatch(/[^/]alpha/);
});

test('a share is read exactly in each of its forms', () => {
  expect(['0.9', '90', '90%', '.9', '1', '0.5%', '57.7'].map(share)).toEqual([
    0.9, 0.9, 0.9, 0.9, 1, 0.005, 0.577,
  ]);
  for (const text of ['', 'high', '101', '-1', '0,9', '1e-1']) expect(() => share(text)).toThrow(/share/);
  expect(() => maximumShare('1')).toThrow(/1% or 100%/);
});

test.each([
  ['cases.json --min-acuracy 0.9', /unknown option/],
  ['cases.json --min-kappa 60', /-1 to 1/],
  ['cases.json --max-false-pass', /argument missing/],
  ['cases.json --shard 3/2', /i from 1 to n/],
  ['cases.json --model=', /empty/],
  ['--harvest new.json --max-false-pass 0', /cannot be used with/],
  ['cases.json gone.json', /no dataset at .*gone.json/],
])('calibrate %s is an error, with no call', async (flags, message) => {
  const { cli, server } = await workbench(casesOf('pp'));
  expect(await cli(`calibrate ${flags}`)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
  expect(server.requests).toEqual([]);
});

test('a gate that npm kept for itself is an error', async () => {
  const { cli } = await workbench(casesOf('pp'));
  expect(await cli('calibrate cases.json', { npm_config_max_false_pass: '' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Put -- before'),
  });
});

test('prose for four failed cases is four errors and exit 2, and the next run redoes only those', async () => {
  const { cli, server } = await workbench(casesOf('pp ff '.repeat(4)), {
    reply: (request) => (JSON.stringify(request).includes(' pear') ? 'Looks fine to me.' : undefined),
  });
  const broken = await cli('calibrate cases.json --json --min-accuracy 0.9');
  expect(broken.code).toBe(2);
  expect(JSON.parse(broken.stdout).reports[0]).toMatchObject({
    judged: 4,
    errors: 4,
    gates: [{ met: false }],
  });
  server.options.reply = undefined;
  server.requests.length = 0;
  expect((await cli('calibrate cases.json')).code).toBe(0);
  expect(server.requests.map(isAboutPear)).toEqual([true, true, true, true]);
});

test('eight of ten cases timing out is "2 of 10 judged" and exit 2', async () => {
  const { cli, server } = await workbench(casesOf(`pp pp ${'ff '.repeat(8)}`));
  await cli('calibrate cases.json --limit 2');
  server.options.delayMs = 60_000;
  const { code, stdout } = await cli('calibrate cases.json --min-accuracy 0.9', { JUDGE_TIMEOUT_MS: '200' });
  expect([code, stdout]).toEqual([2, expect.stringContaining('Could not measure: 2 of 10 judged')]);
});

test('an undefined figure meets no gate, in a whole run or a limited one', async () => {
  const { cli, write } = await workbench(casesOf('pp pp ff'));
  write('passes.json', JSON.stringify(casesOf('pp pp')));
  const whole = await cli('calibrate passes.json --min-kappa 0.6 --json');
  expect([whole.code, JSON.parse(whole.stdout).reports[0].kappa]).toEqual([1, null]);
  const limited = await cli('calibrate cases.json --limit 2 --max-false-pass 0');
  expect([limited.code, limited.stdout]).toEqual([
    1,
    expect.stringMatching(/is undefined.*only 2 of 3 labelled cases/s),
  ]);
});

test('repeated judges share one table', async () => {
  const { cli } = await workbench(casesOf('pp ff'));
  const { stdout } = await cli('calibrate cases.json --model a --model b --jury b,a --samples 1 --samples 3');
  const rows = /^judge +right.*\n((?:.+\n)+)/m.exec(stdout)[1].trim().split('\n');
  expect(rows.map((row) => row.split('  ')[0])).toEqual(['a', 'a ×3', 'b', 'b ×3', 'a + b', 'a + b ×3']);
});

test("shards' caches, copied together, give the whole result with no call", async () => {
  const { cli, root, server } = await workbench(casesOf('pp ff fp pp ff pf pp'));
  for (const index of [1, 2, 3]) {
    expect((await cli(`calibrate cases.json --shard ${index}/3`)).stdout).toContain(
      `This is shard ${index}/3`,
    );
    renameSync(join(root, '.judge'), join(root, `shard-${index}`));
  }
  for (const index of [1, 2, 3])
    cpSync(join(root, `shard-${index}/cache`), join(root, '.judge/cache'), { recursive: true });
  const { code, stdout } = await cli('calibrate cases.json --json', { JUDGE_CACHE: 'only' });
  expect([code, server.requests.length]).toEqual([0, 7]);
  expect(JSON.parse(stdout)).toMatchObject({
    cases: 7,
    reports: [{ judged: 7, falsePass: 1, falseFail: 1 }],
  });
});

test('Ctrl-C stops a run, and the next goes on from there', async () => {
  const { cli, root, server } = await workbench(casesOf('pp ff '.repeat(4)), {
    delayMs: (call) => (call < 3 ? 0 : 60_000),
  });
  const { child, done } = startCli(root, ['calibrate', 'cases.json'], { JUDGE_CONCURRENCY: '1' });
  await vi.waitUntil(() => server.requests.length === 4, { timeout: 60_000 });
  child.kill('SIGINT');
  expect(await done).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('Stopped after 3 verdicts'),
  });
  server.options.delayMs = 0;
  expect((await cli('calibrate cases.json')).stdout).toContain('Cost: 5 calls');
});

test('a run says which verdicts changed since the last', async () => {
  const { cli, server } = await workbench(casesOf('pp ff'));
  await cli('calibrate cases.json');
  server.options.decide = () => true;
  expect((await cli('calibrate cases.json --no-cache')).stdout).toMatch(
    /1 of 2 verdicts changed since the last run.\n +NOW WRONG {2}case-1 \(fail → pass\)/,
  );
});

test("a case's name stays text in the terminal and the job summary", async () => {
  const name = '\u001b[2J ``` <img src=x>\n::error::x ##[error]';
  const { cli, root, read } = await workbench(casesOf('fp pp').map((one) => ({ ...one, name })));
  const { stdout } = await cli('calibrate cases.json --max-false-pass 0', {
    GITHUB_STEP_SUMMARY: join(root, 'summary.md'),
  });
  expect(stdout).not.toContain('\u001b');
  expect(stdout).not.toMatch(/^\s*::|##\[/m);
  expect(read('summary.md')).toMatch(/^## ❌.*\| test-judge \| 1\/2 \|[^<]*\n````text\n.*<img.*\n````\n/s);
  expect(JSON.parse((await cli('calibrate cases.json --json')).stdout).reports[0].results[0].name).toBe(name);
});
