import { stepCountIs, tool, ToolLoopAgent } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { afterEach, beforeEach, vi } from 'vitest';
import * as z from 'zod';
import {
  type AgentEvalError,
  type AgentEvalOptions,
  type EvalDriver,
  runAgentEval,
} from '../../src/agent/index.js';
import { answerPrompt, type Decide } from '../support/judge-server.js';
import { createProject } from '../support/temp-project.js';

// An eval belongs to the project of its test file, which here would be the checkout itself.
const place = vi.hoisted(() => ({ root: '' }));
vi.mock('../../src/project/project.js', async (original) => {
  const actual = await original<typeof import('../../src/project/project.js')>();
  return { ...actual, projectAt: () => actual.projectAt(place.root) };
});
export const projectRoot = () => place.root;

beforeEach(() => {
  const project = createProject();
  place.root = project.root;
  return project.remove;
});
afterEach(() => void vi.unstubAllEnvs());

export const generated = (content: object[], unified = 'stop', raw?: string) =>
  ({
    content,
    finishReason: { unified, raw },
    usage: { inputTokens: { total: 12, cacheRead: 4 }, outputTokens: { total: 3 } },
    warnings: [],
  }) as never;
export const says = (text: string) => ({ type: 'text', text });
let callIds = 0;
export const calls = (toolName: string, input: object = {}) => ({
  type: 'tool-call',
  toolCallId: `call-${++callIds}`,
  toolName,
  input: JSON.stringify(input),
});

/** A judge that decides each requirement with `decide`, or gives what `reply` returns. */
export function mockJudge({
  decide = (() => true) as Decide,
  reply = undefined as ((prompt: string) => unknown) | undefined,
  modelId = 'judge' as string | null,
} = {}) {
  const prompts: string[] = [];
  const model = new MockLanguageModelV3({
    modelId: modelId ?? undefined,
    doGenerate: async ({ prompt }) => {
      const text = (prompt.at(-1)!.content as { text: string }[]).map((part) => part.text).join('');
      prompts.push(text);
      const given = reply?.(text) ?? answerPrompt(text, { decide }).text;
      return typeof given === 'string' ? generated([says(given)]) : (given as never);
    },
  });
  return Object.assign(model, { prompts });
}

/** A real ToolLoopAgent whose model plays back `steps`. */
export function scriptedAgent(...steps: { type: string }[][]) {
  const model = new MockLanguageModelV3({
    doGenerate: steps.map((content) =>
      generated(content, content.some(({ type }) => type === 'tool-call') ? 'tool-calls' : 'stop'),
    ),
  });
  const inputSchema = z.object({ seat: z.string().optional() });
  const tools = {
    holdSeat: tool({
      inputSchema,
      execute: ({ seat }) => {
        if (seat === '1A') throw new Error('1A is taken');
        return { held: seat };
      },
    }),
    getFare: tool({ inputSchema, execute: () => ({ fare: 41 }) }),
    cancelTrip: tool({ inputSchema, needsApproval: true, execute: () => 'trip cancelled' }),
  };
  return Object.assign(new ToolLoopAgent({ model, tools, stopWhen: stepCountIs(5) }), { model });
}

export const ferryAgent = () => ({
  text: 'The ferry leaves from pier 2.',
  toolCalls: [{ name: 'getSailing', input: { day: 'Monday' }, output: { berth: 'north quay' } }],
});

/** One turn with the ferry agent, and then `check`. */
export const oneTurn = (check: (t: EvalDriver) => unknown, options: Partial<AgentEvalOptions> = {}) =>
  runAgentEval({
    agent: ferryAgent,
    judge: mockJudge(),
    run: async (t) => {
      await t.send('Where does it leave from?');
      await check(t);
    },
    ...options,
  });

export const failureOf = (running: Promise<unknown>) =>
  running.then(
    () => Promise.reject(new Error('The eval passed.')),
    (error) => error as AgentEvalError & { code?: string },
  );

/** The prompt without its quoted material. */
export const outsideMaterial = (prompt: string) => prompt.replace(/<(material-\w+)>[^]*?<\/\1>/g, '');
