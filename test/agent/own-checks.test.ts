import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { useRun } from '../matchers/use-run.js';

const search = "turn.toolCalls.find(({ name }) => name === 'refund')";
const failing = [
  `(turn) => ${search}`,
  `async (turn) => ${search}`,
  `async (turn) => { await null; return ${search}; }`,
  `function (turn) { const found = ${search}; return found; }`,
  `(turn) => { if (${search}) return true; }`,
  `(turn) => ${search}?.input`,
  `(turn) => ${search} && expect(1).toBe(1)`,
  `(turn) => Promise.resolve().then(() => ${search})`,
  '(turn) => turn.toolCalls[3]',
  '(turn) => findRefund(turn)',
  'findRefund',
  'findRefund.bind(null)',
  'table.finds',
  "(turn) => turn.toolCalls.filter(({ name }) => name === 'refund')",
  "(turn) => turn.text.indexOf('refund')",
  '(turn) => turn.toolCalls.map(async ({ name }) => name === 1)',
  '(turn) => Number(turn.text)',
  "() => new Error('no')",
  '() => ({ pass: false })',
  '(turn) => ({ pass: turn.text.match(/refund/) })',
  `(turn) => ({ pass: ${search} })`,
  '(turn) => turn.toolCalls.map(({ input }) => z.string().safeParse(input))',
  '() => [true, false].map(async (pass) => ({ pass }))',
  "(turn) => ['i', 'refund'].map((word) => turn.text.indexOf(word))",
  "(turn) => ['get', 'refund'].map((tool) => turn.toolCalls.filter(({ name }) => name === tool))",
  '() => findRefund',
  '() => []',
  `(turn) => { if (${search}) return true; turn.toolCalls.forEach(() => {}); }`,
  "(turn) => ['refund'].map((tool) => turn.toolCalls.find(({ name }) => name === tool))",
  "(turn) => ['refund'].map((word) => turn.text.match(word))",
  "(turn) => turn.toolCalls.forEach(({ name }) => name === 'refund')",
  '(turn) => turn.text.matchAll(/refund/g)',
  '(turn) => row.expect.find((word) => word === turn.text)',
  '(turn) => importedSearch(turn)',
  '(turn) => Promise.resolve(turn).then(table.finds, () => { throw new Error(); })',
  `(turn) => { expect(turn.text).toBe('Hi'); if (${search}) return true; }`,
  "(turn) => { for (const { name } of turn.toolCalls) { assert(name); if (name === 'refund') return true; } }",
];
const passing = [
  '(turn) => turn.text.match(/Hi(!*)/)',
  '(turn) => turn.toolCalls.map(({ name }) => z.string().safeParse(name))',
  '(turn) => ({ pass: turn.text.match(/Hi/) })',
  "(turn) => turn.toolCalls.find(({ name }) => name === 'get')",
  "(turn) => expect(turn.text).toBe('Hi')",
  "async (turn) => expect(await turn.text).not.toBe('')",
  "async (turn) => { await null; expect(turn.text).toBe('Hi'); }",
  `(turn) => { if (${search}) throw new Error('refunded'); }`,
  `(turn) => { if (${search}) return false; if (turn.text) return; }`,
  '(turn) => { turn.toolCalls.map(({ name }) => { return name; }); }',
  '(turn) => turn.toolCalls.forEach(({ name }) => expect(name).toBeTruthy())',
  '(turn) => assert(turn.text)',
  "(turn) => strictEqual(turn.text, 'Hi')",
  '(turn) => isPolite(turn)',
  'isPolite',
  'table.expects',
  'table.throws',
  "(turn) => { if (!turn.text) return true; expect(turn.text).toBe('Hi'); }",
  '(turn) => { if (!turn.text) return true; for (const { name } of turn.toolCalls) if (!name) throw new Error(); }',
  "(turn) => (turn.text ? undefined : assert.fail('empty'))",
  '(turn) => greets(turn)',
  '(turn) => [turn].forEach(greets)',
  '(turn) => Promise.all(turn.toolCalls.map(async ({ name }) => { assert(name); }))',
  '(turn) => Promise.all(turn.toolCalls.slice(1).map(async ({ name }) => { assert(name); }))',
];
const asserts = {
  '({ ids }) => ids.find((id) => id > 5)': false,
  '({ ids }) => expect(ids).toEqual([1])': true,
};

/** In a file of its own, since coverage leaves test files alone. */
const evals = (imports: string) => `${imports}
import assert, { strictEqual } from 'node:assert';
import { runAgentEval } from 'judge-lens/agent';
import * as z from 'zod';
import { importedSearch, saysHi as greets } from './helpers';
const row = { expect: ['refund'] };
const findRefund = (turn) => ${search};
function isPolite(turn) { expect(turn.text).toBe('Hi'); }
// The source does not show what comes out of this, so these are read as the runner has compiled them.
const table = Object.freeze({
  finds: async (turn) => ${search},
  expects: async (turn) => expect(turn.text).toBe('Hi'),
  throws(turn) { if (!turn.text) throw new Error('empty'); },
});
const judge = {
  specificationVersion: 'v3', provider: 'fixed', modelId: 'fixed', supportedUrls: {},
  doGenerate: async () => ({
    content: [{ type: 'text', text: '{"ids":[1]}' }], warnings: [],
    finishReason: { unified: 'stop' }, usage: { inputTokens: {}, outputTokens: {} },
  }),
};
const custom = { schema: z.object({ ids: z.array(z.number()) }), prompt: () => 'List the ids.' };
const outcomeOf = (check) => runAgentEval({
  agent: () => ({ text: 'Hi', toolCalls: [{ name: 'get' }] }), judge,
  run: async (t) => { await t.send('Hello'); check(t); },
}).catch((error) => error.report).then((report) => [...report.deterministic, ...report.judged][0].outcome);
export const outcomes = [
${[...failing, ...passing].map((check) => `() => outcomeOf((t) => t.check(${check})),`).join('\n')}
${Object.keys(asserts)
  .map((check) => `() => outcomeOf((t) => t.judge\n.check('ids', { ...custom,\nassert: ${check} })),`)
  .join('\n')}
];`;
const cases = [
  ...failing.map((check) => [check, 'fail']),
  ...passing.map((check) => [check, 'pass']),
  ...Object.entries(asserts).map(([check, passes]) => [`assert: ${check}`, passes ? 'pass' : 'fail']),
] as [string, string][];
const spec = (imports: string) => `${imports} import { outcomes } from './evals';
${JSON.stringify(cases)}.forEach(([title, outcome], index) =>
  test(title, async () => expect(await outcomes[index]()).toBe(outcome)));`;

const helpers = `export const importedSearch = (turn) => ${search};
export function saysHi(turn) { if (turn.text !== 'Hi') throw new Error('rude'); }`;

const vitest = "import { expect, test } from 'vitest';";
const playwright = "import { expect, test } from '@playwright/test';";
/** What ts-jest does, for a target with no async functions. */
const typescript = `const ts = require(${JSON.stringify(createRequire(import.meta.url).resolve('typescript'))});
exports.process = (text, fileName) => {
  const compilerOptions = { module: 'commonjs', target: 'es2015', inlineSourceMap: true };
  return { code: ts.transpileModule(text, { fileName, compilerOptions }).outputText };
};`;
const jest = { collectCoverage: true, transform: { '\\.ts$': '<rootDir>/typescript.cjs' } };

describe.each([
  ['vitest', { 'evals.ts': evals(vitest), 'a.test.ts': spec(vitest) }],
  [
    'playwright',
    { 'playwright.config.js': '', 'evals.ts': evals(playwright), 'a.spec.ts': spec(playwright) },
  ],
  [
    'jest',
    {
      'package.json': JSON.stringify({ jest }),
      'typescript.cjs': typescript,
      'evals.ts': evals(''),
      'a.test.ts': spec(''),
    },
  ],
] as const)('%s', (runner, files) => {
  const run = useRun(runner, { ...files, 'helpers.ts': helpers }, ['ai']);

  test.each(cases)('%s is a %s', (title) => {
    expect(run.test(title)).toMatchObject({ passed: true, errors: '' });
  });
});
