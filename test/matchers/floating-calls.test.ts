import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { floatingCallsOf } from '../../src/matchers/floating/floating-calls.js';
import { createProject } from '../support/temp-project.js';

const judged = 'await expect(await bot(q)).toPassRubric();';
const each = `async (q) => { ${judged} }`;

const project = createProject({
  'pages.ts': `
    class Base { async inherited(q) { ${judged} } }
    export class Chat extends Base {
      field = ${each};
      async verify(q: string): Promise<void> { ${judged} }
      async viaThis(q) { await this.#hidden(q); }
      async #hidden(q) { ${judged} }
      async sloppy(q) { this.verify(q); }
      open() {}
    }
    export class App { readonly chat: Chat; constructor() { this.side = new Chat(); } }
    export const makeChat = () => new Chat();
    export function sloppyAll(qs) { qs.forEach(${each}); }
    export default async function (q) { ${judged} }`,
  'common.cjs': `exports.viaExports = ${each};`,
  'fixtures.ts': `import { Chat } from './pages.js';
    export const test = base.extend<{ given: Chat }>({
      given: async ({ page }, use) => { await use(new Chat(page)); },
      shared: [async ({}: Needs, provide: Use, info) => { await provide(new Chat()); }, { scope: 'worker' }],
    });`,
  'flows.ts': `import { step } from './steps.js'; export async function flow(q) { await step(q); }`,
  'steps.ts': `import './flows.js'; import verify from './pages.js'; export const step = (q) => verify(q);`,
});
afterAll(project.remove);

const header = `import { test } from './fixtures.js';
import byDefault, { App, Chat, makeChat, sloppyAll } from './pages.js';
import limit from 'a-library';
import * as pages from './pages.js';
const { viaExports } = require('./common.cjs');
const check = ${each};
const start = (qs) => qs.map(check);
async function retry(attempt) { await attempt(); }
let later; beforeEach(() => { later = new Chat(); });
`;
let files = 0;
function floatingIn(source: string) {
  const file = `${files++}.test.ts`;
  project.write(file, source);
  return floatingCallsOf(join(project.root, file));
}
const blamedFor = async (body: string) =>
  (await floatingIn(`${header}test('it', async ({ given, shared, defer }, done) => { ${body} });`)).map(
    ({ titles }) => titles,
  );

test.each([
  ...['forEach', 'map', 'flatMap', 'filter', 'some', 'every', 'find', 'findIndex'].flatMap((method) => [
    `await qs.${method}(${each});`,
    `return qs.${method}(check);`,
  ]),
  `expect(qs.every(${each})).toBe(true);`,
  `await qs.reduce(async (_, q) => { ${judged} }, null);`,
  `qs.reduce(async (before, q) => { await before; ${judged} }, null);`,
  `await Array.from(qs, ${each});`,
  `await Promise.all(qs.forEach(${each}));`,
  `await Promise.all(qs.map((q) => { check(q); }));`,
  `await [check(1), check(2)];`,
  `await start(qs);`,
  `await test.step('a', () => qs.map(check));`,
  `_.forEach(qs, ${each});`,
  `setTimeout(${each}, 10);`,
  `setTimeout(() => { expect(q).toPassRubric(); }, 10);`,
  `await new Promise(${each});`,
  `(${each})(1);`,
  `void (${each})(1);`,
  `void check(1);`,
  `check?.(1);`,
  `check.call(null, 1);`,
  `ready && check(1);`,
  `ready ? check(1) : null;`,
  `if (check(1)) log();`,
  `(check(1), log());`,
  `retry(() => check(1));`,
  `expect(${each}).toPass();`,
  `bot(q).then((reply) => { expect(reply).toPassRubric(); });`,
  `bot(q).then(check).catch(done);`,
  `qs.forEach(${each}); done();`,
  `judgeResponse(q).then(({ pass }) => expect(pass).toBe(true));`,
  `const checking: Promise<void> = check(1);`,
  `let checking; checking = check(1);`,
  `const checking = check(1); checking.catch(log);`,
  `const all = qs.map(check); await all;`,
  `const all = await qs.map(check); expect(all.length).toBe(2);`,
  `const all = qs.map(check); Promise.all(all);`,
  `const all = []; for (const q of qs) all.push(check(q));`,
  `new Chat().verify(1);`,
  `const chat = new Chat(); chat.inherited(1);`,
  `const chat = makeChat(); chat.field(1);`,
  `const chat = await open() as unknown, typed: Chat = chat; typed.viaThis(1);`,
  `later.verify(1);`,
  `given.verify(1);`,
  `new App().chat.verify(1);`,
  `new App().side.verify(1);`,
  `pages.makeChat().verify(1);`,
  `byDefault(1);`,
  `viaExports(1);`,
  `await sloppyAll(qs);`,
  `await given.sloppy(1);`,
  `shared.verify(1);`,
  `qs.forEach(given.verify.bind(given));`,
  `await Promise.all(qs.map((q) => qs.map(check)));`,
  `await Promise.all([start(qs), start(qs)]);`,
  `limit(${each});`,
  `await qs.map((q) => limit(() => check(q)));`,
  `qs.forEach(async (q) => { await queue.add(() => check(q)); });`,
  `qs.forEach(async (q) => { await new Promise((resolve) => bot(q, () => resolve())); ${judged} });`,
  `const all = qs.map(check); expect(all).toHaveLength(2);`,
  `expect(check(1)).resolves.toBeUndefined();`,
  `await expect(${each}).not.toThrow();`,
  `expect(q).toPassRubric().catch(log);`,
])('floats: %s', async (body) => {
  expect(await blamedFor(body)).toContainEqual(['it']);
});

test.each([
  `for (const q of qs) await check(q);`,
  `await Promise.all(qs.map(${each}));`,
  `await Promise.all([...start(qs), check(1)]);`,
  `await Promise.all(qs.map((q) => qs.map(check)).flat());`,
  `await Promise.all(await qs.map(check));`,
  `for await (const _ of qs.map(check));`,
  `for (const one of qs.map(check)) await one;`,
  `const [one, two] = qs.map(check); await one; await two;`,
  `await qs.reduce(async (before, q) => { await before; ${judged} }, null);`,
  `await qs.reduce((before, q) => before.then(() => check(q)), Promise.resolve());`,
  `let last = Promise.resolve(); qs.forEach((q) => { last = last.then(() => check(q)); }); await last;`,
  `const all = []; qs.forEach((q) => all.push(check(q))); await Promise.all(all);`,
  `const all = []; qs.forEach(async (q) => { all.push(check(q)); }); await Promise.all(all);`,
  `const checking = check(1); checking.catch(log); await checking;`,
  `const checking = check(1); await settle({ checking });`,
  `const checking = check(1); onTestFinished(() => checking);`,
  `await expect(check(1)).rejects.toThrow();`,
  `await (ready ? check(1) : check(2));`,
  `return ready && (check(1) as Promise<void>);`,
  `await (${each})(1);`,
  `await Bluebird.map(qs, ${each});`,
  `await Readable.from(qs).forEach(${each});`,
  `await retry(() => check(1));`,
  `await Promise.all(qs.map((q) => limit(() => check(q))));`,
  `await Promise.all(qs.flatMap((q) => qs.map(check)));`,
  `await Promise.all(qs.map((q) => Promise.all(qs.map(check))));`,
  `const all = []; all.push(...start(qs)); expect(all).toHaveLength(2); await Promise.all(all);`,
  `qs.forEach((q) => queue.add(() => check(q))); await queue.onIdle();`,
  `defer(${each});`,
  `await expect(${each}).rejects.toThrow();`,
  `if (ready) { var checking = check(1); } await checking;`,
  `const go = async () => { await check(1); done(); }; go();`,
  `async function go() { await check(1); return done(); } setTimeout(go, 1);`,
  `await expect(${each}).toPass();`,
  `check(1).then(done, done);`,
  `check(1).then(() => done()).catch(done);`,
  `qs.forEach(async (q) => { ${judged} if (--left === 0) done(); });`,
  `await new Promise((end, fail) => { check(1).then(end, fail); });`,
  `await new Promise(async (end) => { await check(1); end(); });`,
  `const { promise, resolve } = Promise.withResolvers(); check(1).then(resolve); await promise;`,
  `qs.forEach((q) => test(q, ${each}));`,
  `page.on('response', ${each});`,
  `const check = (q) => log(q); check(1);`,
  `given.open(); form.verify(1); await given.verify(1);`,
  `const verdict = await judgeResponse(q); const unused = await judgeResponse(q);`,
  `await runAgentEval({ run: async (t) => { t.check(${each}); t.judge.rubric('a'); } });`,
  `const loop = () => loop(); let a = b, b = a; a.verify(); loop();`,
  `class A extends B {} class B extends A {} new A().verify();`,
])('is waited for: %s', async (body) => {
  expect(await blamedFor(body)).toEqual([]);
});

test('a page object is found behind a fixture, in a file that has no matcher', async () => {
  const source = `import { test } from './fixtures.js';\ntest('it', async ({ given }) => { await given.sloppy(1); });`;
  expect(await floatingIn(source)).toEqual([
    { name: 'verify', path: join(project.root, 'pages.ts'), line: 8, titles: ['it'] },
  ]);
});

test('a judgement is found behind any number of imports, in a cycle too', async () => {
  const source = `import { flow } from './flows.js';\ntest('it', () => { flow(1); });`;
  expect(await floatingIn(source)).toMatchObject([{ name: 'flow', titles: ['it'] }]);
});

test("a library's function that is given a judging callback outside a test may be declaring one", async () => {
  expect(
    await floatingIn(`${header}test.describe('all', () => { qs.forEach((q) => limit(q, ${each})); });`),
  ).toEqual([]);
});

test('however a judgement is wrapped, it floats exactly when some layer does not wait', async () => {
  const layers = [
    (inner: string) => `Promise.all(qs.map(async () => { ${inner} }))`,
    (inner: string) => `bot(q).then(async () => { ${inner} })`,
    (inner: string) => `(async () => { ${inner} })()`,
    (inner: string) => `test.step('a', async function () { ${inner} })`,
    (inner: string) => `retry(async () => { ${inner} })`,
  ];
  const waits = ['await $;', 'return $;', 'const p = $; await p;'];
  const drops = ['$;', 'void $;', 'const p = $;'];
  const layer = fc.tuple(fc.constantFrom(...layers), fc.constantFrom(...waits, ...waits, ...drops));
  await fc.assert(
    fc.property(fc.array(layer, { minLength: 1, maxLength: 4 }), async (chosen) => {
      const body = chosen.reduce((inner, [wrap, use]) => use.replace('$', wrap(inner)), judged);
      expect((await blamedFor(body)).length > 0).toBe(chosen.some(([, use]) => drops.includes(use)));
    }),
    { seed: 1, numRuns: 60 },
  );
});
