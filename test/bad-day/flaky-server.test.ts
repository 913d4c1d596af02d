import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { workbench } from '../calibration/workbench.js';
import { answerPrompt, type ChatRequest, lastMessageOf } from '../support/judge-server.js';
import { runCli } from '../support/run-built.js';

const completion = (content: string, finish_reason = 'stop') =>
  JSON.stringify({ choices: [{ index: 0, finish_reason, message: { role: 'assistant', content } }] });
const send = (response: ServerResponse, status: number, body: string) =>
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' }).end(body);
const complaint = '{"error":{"message":"Try later."}}';

/** Each is given the opposite of the right answer, so a fault that got through would change a verdict. */
const faults: ((response: ServerResponse, wrong: string) => unknown)[] = [
  (response) => send(response, 429, complaint),
  (response, wrong) => send(response, 500, completion(wrong)),
  (response) => send(response, 502, '<html>Bad gateway</html>'),
  (response) => send(response, 503, complaint),
  (response) => send(response, 200, complaint),
  (response) => send(response, 200, completion('')),
  (response) => send(response, 200, completion('{}')),
  (response) => send(response, 200, completion('Yes, all of it passes.')),
  (response, wrong) => send(response, 200, completion(wrong, 'length')),
  (response, wrong) => send(response, 200, completion(wrong, 'content_filter')),
  (response, wrong) => send(response, 200, completion(wrong.slice(0, -9))),
  (response, wrong) => send(response, 200, completion(wrong).slice(0, -3)),
  (response, wrong) => send(response, 200, completion(JSON.stringify({ r1: JSON.parse(wrong).r1 }))),
  (response) => response.destroy(),
  (response, wrong) =>
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .write(completion(wrong), () => response.destroy()),
];

/** What a call meets depends on its case and on how often that was asked, and so not on the order of calls. */
async function startFlakyServer() {
  const tries = new Map<string, number>();
  const state = { flaky: true, calls: 0, faults: faults.map(() => 0) };
  const server = createServer(async (incoming, response) => {
    const request = (await json(incoming)) as ChatRequest;
    // A repair goes on from the first try's messages.
    const prompt = request.messages
      .map((message) => lastMessageOf({ ...request, messages: [message] }))
      .findLast((text) => /^Response: Reply/m.test(text))!;
    const reply = /^Response: (.*)/m.exec(prompt)![1];
    tries.set(reply, (tries.get(reply) ?? 0) + 1);
    const draw =
      parseInt(hash('sha256', `${reply} ${tries.get(reply)}`).slice(0, 8), 16) % (faults.length * 3);
    state.calls++;
    if (!state.flaky || !faults[draw]) return send(response, 200, completion(answerPrompt(prompt).text));
    state.faults[draw]++;
    const decide = ({ item }) => !reply.includes(item.split(' ').at(-1));
    faults[draw](response, answerPrompt(prompt, { decide }).text);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { state, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
}

test("with a third of calls failing in mixed ways, 2,000 verdicts equal a clean run's", async () => {
  const cases = Array.from({ length: 2000 }, (_, index) => ({
    expected: index % 4 === 0 ? 'pass' : 'fail',
    input: {
      botResponse: `Reply ${index} ${['apple pear', 'apple', 'pear', 'plum'][index % 4]}`,
      rubric: ['Mentions apple', 'Mentions pear'],
    },
  }));
  const { root } = await workbench(cases);
  const { state, url } = await startFlakyServer();
  const calibrate = async (...flags: string[]) => {
    const env = { JUDGE_GATEWAY_BASE_URL: url, JUDGE_CONCURRENCY: '64' };
    const { code, stdout } = await runCli(root, ['calibrate', 'cases.json', '--json', ...flags], {
      env,
      timeout: 400_000,
    });
    const verdicts = JSON.parse(stdout).reports[0].results.map(
      ({ actual, score, criteria }) => criteria && { actual, score, criteria },
    );
    return { code, verdicts, errors: verdicts.filter((verdict) => !verdict).length };
  };

  const rough = await calibrate();
  expect(Math.min(...state.faults)).toBeGreaterThan(0);
  expect(state.faults.reduce((sum, count) => sum + count) / state.calls).toBeCloseTo(1 / 3, 1);
  expect(rough.code).toBe(2);
  expect(rough.errors).toBeLessThan(400);

  Object.assign(state, { flaky: false, calls: 0 });
  const mended = await calibrate();
  expect([mended.code, state.calls]).toEqual([0, rough.errors]);

  const clean = await calibrate('--no-cache');
  expect(clean.verdicts.map(({ actual }) => actual)).toEqual(cases.map(({ expected }) => expected));
  expect(rough.verdicts.map((verdict, index) => verdict ?? clean.verdicts[index])).toEqual(clean.verdicts);
  expect(mended.verdicts).toEqual(clean.verdicts);
}, 600_000);
