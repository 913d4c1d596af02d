import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { png } from '../calibration/workbench.js';
import { runCli, runNode } from '../support/run-built.js';
import { installed } from './day.js';

const capped = { env: { NODE_OPTIONS: '--max-old-space-size=192' } };
const text = '2,000,000 characters';
const image = '20,971,520 bytes';
const checks = '500 requirements';
const votes = '50 votes';

/** Source code, since the inputs are made inside the capped process. */
const farPast = [
  [text, `{ botResponse: 'x'.repeat(50e6) }`],
  [text, `{ botResponse: { rows: Array(1e6).fill('row') } }`],
  [text, `{ rubric: 'Is kind and '.repeat(1e6) }`],
  [text, `{ context: Array(1e5).fill('x'.repeat(1e5)) }`],
  [text, `{ conversation: Array(5e4).fill({ role: 'assistant', content: 'x'.repeat(1e5) }) }`],
  [image, `{ image: 'huge.png' }`],
  [image, `{ image: Buffer.alloc(200e6) }`],
  [image, `{ image: 'dot.png', referenceImage: 'data:image/png;base64,' + 'A'.repeat(40e6) }`],
  [checks, `{ rubric: Array(5e5).fill('R') }`],
  [checks, `{ rubric: '- R\\n'.repeat(45e4) }`],
  [checks, `{ botResponse: 'It is so. '.repeat(19e4), context: 'x' }`],
  [checks, `{ botResponse: 'So.\\n'.repeat(45e4), context: 'x' }`],
  [votes, `{ samples: 1e12 }`],
  [votes, `{ jury: Array.from({ length: 1e5 }, (_, at) => 'judge-' + at) }`],
];
const justWithin = [
  `{ botResponse: 'apple '.padEnd(2e6 - 'Mentions apple'.length, 'and so on. ') }`,
  `{ image: Buffer.concat([readFileSync('dot.png')], 20 * 1024 * 1024) }`,
  `{ rubric: Array.from({ length: 500 }, (_, at) => at + ' times apple') }`,
  `{ samples: 25, jury: ['a', 'b'] }`,
];

const scriptOf = (inputs: string[]) => `import { readFileSync } from 'node:fs';
import { judgeResponse } from 'judge-lens';
for (const make of [${inputs.map((input) => `() => (${input})`)}]) {
  const judging = judgeResponse({ botResponse: 'apple', rubric: ['Mentions apple'], ...make() });
  console.log(await judging.then(({ pass }) => String(pass), ({ code, message }) => code + ' ' + message));
}`;

test('input far past each limit is refused by name within 192 MB of heap, with no call', async () => {
  const script = scriptOf(farPast.map(([, input]) => input));
  const dataset = [{ expected: 'pass', input: { image: 'huge.png', rubric: 'Shows a dot' } }];
  const { root, server } = await installed(
    dataset,
    {},
    { 'run.js': script, 'dot.png': png, 'huge.png': png },
  );
  truncateSync(join(root, 'huge.png'), 300e6);
  const { code, stdout, stderr } = await runNode(root, ['run.js'], capped);
  expect(stdout.trim().split('\n'), stderr).toEqual(
    farPast.map(([limit]) => expect.stringMatching(`^LIMIT_EXCEEDED .*${limit}`)),
  );
  expect(code).toBe(0);
  expect(await runCli(root, ['calibrate', 'cases.json'], capped)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(`cases.json:5: .*${image}`),
  });
  expect(server.requests).toEqual([]);
});

test('input right at each limit is judged within the same heap', async () => {
  const { root } = await installed(undefined, {}, { 'run.js': scriptOf(justWithin), 'dot.png': png });
  const { stdout, stderr } = await runNode(root, ['run.js'], capped);
  expect(stdout.trim().split('\n'), stderr).toEqual(justWithin.map(() => 'true'));
});
