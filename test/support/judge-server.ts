import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** One checklist item as the server read it from a prompt. */
export interface Asked {
  model: string;
  /** The requirement, or the grounding statement. */
  item: string;
  isStatement: boolean;
  /** The judged response alone. */
  response: string;
  sources: string;
  /** The whole of the last user message. */
  prompt: string;
  /** Counts the requests from 0. */
  call: number;
}

/** A number is a direct judge's probability of yes. */
export type Decide = (asked: Asked) => boolean | number | 'no_claim';

export interface ChatRequest {
  model: string;
  messages: { role: string; content: string | { type: string; text?: string }[] }[];
  logprobs?: boolean;
  [field: string]: unknown;
}

export interface ServerOptions {
  decide?: Decide;
  /** Replaces the reply: text is the message's content, and `{ status }` an HTTP error. */
  reply?: (request: ChatRequest, call: number) => string | { status: number; body?: unknown } | undefined;
  delayMs?: number | ((call: number) => number);
}

/** A requirement is met when the response holds its last word, and a statement when the sources hold its last word. */
export const byLastWord: Decide = ({ item, isStatement, response, sources }) =>
  (isStatement ? sources : response).toLowerCase().includes(
    item
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.at(-1) ?? '',
  );

export const lastMessageOf = ({ messages }: ChatRequest) => {
  const { content } = messages.at(-1)!;
  return typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('');
};

const fieldsOf = (prompt: string, label: string) =>
  [...prompt.matchAll(new RegExp(`^(${label}): (.*(?:\\n  .*)*)`, 'gm'))].map(([, id, text]) => ({
    id: id!,
    text: text!.replaceAll('\n  ', '\n'),
  }));

/** Answers one of the engine's prompts as a well-behaved model would, given the prompt's last message. */
export function answerPrompt(
  prompt: string,
  { model = 'judge', direct = false, call = 0, decide = byLastWord } = {},
) {
  const response = fieldsOf(prompt, 'Response')[0]?.text ?? '';
  const sources = fieldsOf(prompt, 'Source')
    .map(({ text }) => text)
    .join('\n');
  const ask = (item: string, isStatement: boolean) =>
    decide({ model, item, isStatement, response, sources, prompt, call });
  if (direct) {
    const { id, text } = fieldsOf(prompt, 'Requirement|Accepted answers|Statement').at(-1)!;
    const decision = ask(text, id === 'Statement');
    const yes = typeof decision === 'number' ? decision : decision ? 0.95 : 0.05;
    const firstToken = [
      { token: 'yes', probability: yes },
      { token: 'no', probability: 1 - yes },
    ];
    return { text: yes > 0.5 ? firstToken[0]!.token : 'no', firstToken };
  }
  if (prompt.startsWith('Rubric:\n')) {
    return {
      text: JSON.stringify({
        requirements: prompt.slice('Rubric:\n'.length).split(/,? and |[;,] |(?<=\.) /),
      }),
    };
  }
  const answers = fieldsOf(prompt, '[rs]\\d+').map(({ id, text }) => {
    const isStatement = id.startsWith('s');
    const decision = ask(text, isStatement);
    const met = typeof decision === 'number' ? decision > 0.5 : decision === true;
    const answer =
      decision === 'no_claim' ? decision : (isStatement ? ['unsupported', 'supported'] : ['no', 'yes'])[+met];
    const quote = /^[^]{0,60}\S*/.exec(isStatement ? sources : response)![0];
    return [
      id,
      { quote: met ? quote.slice(0, 200) : '', why: met ? 'It says so.' : 'It does not say so.', answer },
    ];
  });
  return { text: JSON.stringify(Object.fromEntries(answers)) };
}

/** An OpenAI-compatible judge on loopback. `env` points the gateway at it; change `options` to change its behaviour. */
export async function startJudgeServer(options: ServerOptions = {}) {
  const requests: ChatRequest[] = [];
  const load = { now: 0, peak: 0 };
  const server = createServer(async (incoming, outgoing) => {
    const request = (await json(incoming).catch(() => undefined)) as ChatRequest | undefined;
    if (!request) return outgoing.writeHead(400).end();
    const call = requests.push(request) - 1;
    load.peak = Math.max(load.peak, ++load.now);
    const delay = typeof options.delayMs === 'function' ? options.delayMs(call) : options.delayMs;
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay).unref());
    load.now--;
    const send = (status: number, body: unknown) =>
      outgoing.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const scripted = options.reply?.(request, call);
    if (typeof scripted === 'object')
      return send(scripted.status, scripted.body ?? { error: { message: 'Scripted failure' } });
    const { text, firstToken } =
      scripted === undefined
        ? answerPrompt(lastMessageOf(request), {
            model: request.model,
            direct: request.logprobs,
            call,
            decide: options.decide,
          })
        : { text: scripted, firstToken: undefined };
    const top_logprobs = firstToken?.map(({ token, probability }) => ({
      token,
      logprob: Math.log(probability || 1e-9),
    }));
    send(200, {
      object: 'chat.completion',
      model: request.model,
      choices: [
        {
          index: 0,
          finish_reason: 'stop',
          message: { role: 'assistant', content: text },
          logprobs: top_logprobs && { content: [{ ...top_logprobs[0], top_logprobs }] },
        },
      ],
      usage: {
        prompt_tokens: Math.ceil(JSON.stringify(request.messages).length / 4),
        completion_tokens: Math.ceil(text.length / 4),
      },
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    url,
    env: { JUDGE_GATEWAY_BASE_URL: url, JUDGE_MODEL: 'test-judge' },
    options,
    requests,
    load,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
