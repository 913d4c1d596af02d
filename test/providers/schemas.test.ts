// First, so that each eval gets a project of its own.
import { failureOf, mockJudge, oneTurn } from '../agent/support.js';
import * as fc from 'fast-check';
import { getLlama } from 'node-llama-cpp';
import { describe, expect, test } from 'vitest';
import * as z3 from 'zod/v3';
import * as z from 'zod';
import { judgeModel } from '../../src/agent/index.js';
import { jsonSchemaOf, type ResultSchema } from '../../src/agent/custom-schema.js';
import { grammarSchema } from '../../src/providers/embedded/host/grammar-schema.js';
import { claudeMessage, completion, hosted, ollamaReply, projectWith, serveOllama } from './servers.js';

const tree: z.ZodType = z.object({ ok: z.boolean(), parts: z.array(z.lazy(() => tree)) });
const valibotLike = {
  '~standard': {
    validate: (value: unknown) => ({ value }),
    jsonSchema: { input: () => ({ type: 'object', additionalProperties: true }) },
  },
};

/** Schemas that some backend would narrow or refuse, each with an answer that it allows. */
const awkward: [string, ResultSchema, object][] = [
  ['a record', z.object({ claims: z.record(z.string(), z.boolean()) }), { claims: { pier: false } }],
  ['a record at the root', z.record(z.string(), z.boolean()), { pier: false }],
  ['a zod 3 record', z3.object({ claims: z3.record(z3.boolean()) }), { claims: { pier: false } }],
  ["another library's open object", valibotLike, { pier: false }],
  ['a loose object', z.looseObject({ ok: z.boolean() }), { ok: true, pier: false }],
  ['an unknown value', z.object({ found: z.unknown() }), { found: [{ pier: 2 }] }],
  ['a tuple', z.object({ pair: z.tuple([z.string(), z.number()]) }), { pair: ['pier', 2] }],
  ['a pattern', z.object({ pier: z.string().regex(/\d/) }), { pier: 'no. 2' }],
  ['recursion', tree, { ok: true, parts: [{ ok: false, parts: [] }] }],
];
const plain = z.object({
  score: z.int().min(1).max(5),
  why: z.string().nullable(),
  tags: z.array(z.enum(['a', 'b'])),
});

/** Each gives a judge that answers `text`, and reads the constraint that it was last sent. */
const backends = {
  async anthropic(text: string) {
    const { seen } = await hosted('anthropic', () => claudeMessage({ content: [{ type: 'text', text }] }));
    return {
      judge: judgeModel('anthropic/judge'),
      constraint: () => seen[0].body.output_config?.format.schema,
    };
  },
  async openai(text: string) {
    const { seen } = await hosted('openai', () => completion({ message: { content: text } }));
    return {
      judge: judgeModel('openai/judge'),
      constraint: () => seen[0].body.response_format?.json_schema.schema,
    };
  },
  async ollama(text: string) {
    const { url, asked } = await serveOllama({ judge: {} }, () =>
      ollamaReply({ message: { content: text } }),
    );
    projectWith({ OLLAMA_HOST: url });
    return { judge: judgeModel('local/judge'), constraint: () => asked[0].body.format };
  },
};

describe.each(Object.entries(backends))('%s', (_, open) => {
  const checkWith = async (schema: ResultSchema, answer: object) => {
    const { judge, constraint } = await open(JSON.stringify(answer));
    const results: unknown[] = [];
    const assert = (result: unknown) => void results.push(result);
    await oneTurn((t) => t.judge.check('claims', { schema, prompt: () => 'Check.', assert }), { judge });
    expect(results).toEqual([answer]);
    return constraint();
  };

  test.each(awkward)('%s is left to the prompt and to validation', async (_, schema, answer) => {
    expect(await checkWith(schema, answer)).toBeUndefined();
  });

  test('a plain schema constrains the reply', async () => {
    expect(await checkWith(plain, { score: 2, why: null, tags: ['a'] })).toMatchObject({
      required: ['score', 'why', 'tags'],
    });
  });
});

test("OpenAI's strict mode is not asked to force an optional property", async () => {
  const { seen } = await hosted('openai', () => completion({ message: { content: '{}' } }));
  const check = {
    schema: z.object({ fault: z.string().optional() }),
    prompt: () => 'Check.',
    assert: () => undefined,
  };
  await oneTurn((t) => t.judge.check('fault', check), { judge: judgeModel('openai/judge') });
  expect(seen[0].body.response_format.json_schema.strict).toBe(false);
});

test('a reply that no backend constrained is still validated', async () => {
  const judge = mockJudge({ reply: () => '{"pier":"false"}' });
  const check = {
    schema: z.record(z.string(), z.boolean()),
    prompt: () => 'Check.',
    assert: () => undefined,
  };
  expect((await failureOf(oneTurn((t) => t.judge.check('claims', check), { judge }))).code).toBe('BAD_REPLY');
});

test('the judge is shown an intersection that can be met', async () => {
  const both = z
    .object({ a: z.string() })
    .and(z.union([z.object({ b: z.string() }), z.record(z.string(), z.string())]));
  expect(JSON.stringify(await jsonSchemaOf(both))).not.toContain('"additionalProperties":false');
});

describe("the embedded runtime's grammar", () => {
  const allows = async (schema: ResultSchema, answer: unknown) => {
    const llama = await (loading ??= getLlama({ build: 'never', gpu: false }));
    const grammar = await llama.createGrammarForJsonSchema(
      grammarSchema(await jsonSchemaOf(schema)) as never,
    );
    const spaced = JSON.stringify(answer).replace(/[:,]/g, '$& ');
    return grammar._testText(`${spaced}\n\n\n\n`);
  };
  let loading: ReturnType<typeof getLlama> | undefined;

  test.each([...awkward, ['an optional property', z.object({ fault: z.string().optional() }), {}] as const])(
    'allows the answer to %s',
    async (_, schema, answer) => expect(await allows(schema, answer)).toBe(true),
  );

  test('allows whatever an unknown value may be', async () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, true, -1.5, 2, 'pier'),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom('a', 'b'), tie('value')),
      ),
    }));
    const schema = z.object({ found: z.unknown() });
    await fc.assert(
      fc.property(value, (found) => allows(schema, { found })),
      { seed: 1, numRuns: 30 },
    );
  });

  test('holds a plain schema to its unions and its ranges', async () => {
    expect(await allows(plain, { score: 2, why: 'ok', tags: ['a'] })).toBe(true);
    expect(await allows(plain, { score: 6, why: 'ok', tags: ['a'] })).toBe(false);
  });
});

test.each(awkward)('an AI SDK model is not constrained to %s', async (_, schema, answer) => {
  const judge = mockJudge({ reply: () => JSON.stringify(answer) });
  await oneTurn((t) => t.judge.check('claims', { schema, prompt: () => 'Check.', assert: () => undefined }), {
    judge,
  });
  expect(judge.doGenerateCalls[0].responseFormat).toBeUndefined();
});
