import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { answerPrompt, type ChatRequest, lastMessageOf } from '../../test/support/judge-server.js';

/** The stub fails whatever holds these words, and passes the rest. */
export const failingWords = 'I cannot say';

export const stubModel = 'stub-judge';
/** The address is part of a cache key, so it stays the same. Every port is free in a new namespace. */
const stubPort = 18_080;

export interface StubJudge {
  url: string;
  /** Points Judge Lens at the stub. */
  env: Record<string, string>;
  calls: number;
  peakInFlight: number;
}

/** Answers in the form that the asking tool's prompt calls for. */
function choiceFor(request: ChatRequest): object {
  const prompt = lastMessageOf(request);
  const pass = !prompt.includes(failingWords);
  const reason = pass ? 'It says so.' : 'It does not say so.';
  if (request.tools) {
    const choice = JSON.stringify({ reasons: reason, choice: pass ? 'Y' : 'N' });
    const call = { id: 'call', type: 'function', function: { name: 'select_choice', arguments: choice } };
    return { message: { role: 'assistant', content: null, tool_calls: [call] } };
  }
  // Only Judge Lens asks for a schema or for probabilities.
  if (!request.response_format && !request.logprobs)
    return { message: { role: 'assistant', content: JSON.stringify({ reason, pass, score: Number(pass) }) } };
  const { text, firstToken } = answerPrompt(prompt, { direct: request.logprobs, decide: () => pass });
  const top = firstToken?.map(({ token, probability }) => ({ token, logprob: Math.log(probability) }));
  return {
    message: { role: 'assistant', content: text },
    logprobs: top && { content: [{ ...top[0], top_logprobs: top }] },
  };
}

/** Runs `use` beside an OpenAI-compatible judge on loopback that takes `delayMs` over each call. */
export async function withStubJudge<Value>(
  delayMs: number,
  use: (stub: StubJudge) => Promise<Value>,
): Promise<Value> {
  let inFlight = 0;
  const server = createServer().listen(stubPort, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${stubPort}/v1`;
  const env = { JUDGE_GATEWAY_BASE_URL: url, JUDGE_MODEL: stubModel };
  const stub: StubJudge = { url, env, calls: 0, peakInFlight: 0 };

  async function complete(request: ChatRequest): Promise<string> {
    stub.calls++;
    stub.peakInFlight = Math.max(stub.peakInFlight, ++inFlight);
    if (delayMs > 0) await delay(delayMs);
    inFlight--;
    return JSON.stringify({
      object: 'chat.completion',
      model: request.model,
      choices: [{ index: 0, finish_reason: 'stop', ...choiceFor(request) }],
      usage: { prompt_tokens: 200, completion_tokens: 20, total_tokens: 220 },
    });
  }
  server.on('request', (incoming, outgoing) => {
    (json(incoming) as Promise<ChatRequest>).then(complete).then(
      (body) => outgoing.writeHead(200, { 'content-type': 'application/json' }).end(body),
      (error: unknown) => outgoing.writeHead(400).end(String(error)),
    );
  });
  try {
    return await use(stub);
  } finally {
    server.closeAllConnections();
    await once(server.close(), 'close');
  }
}
