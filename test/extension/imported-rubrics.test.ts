import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ran } from './ran.js';

const recorded = { botResponse: 'At nine.', rubric: ['Says nine'] };
const using = (head: string, rubric = 'hours') =>
  `${head}\nexpect({ botResponse: await ask(), rubric: ${rubric} }).toPassRubric();`;
const named = using("import { hours } from './rubrics.js';");
const constant = "export const hours = ['Says nine'], other = 'Unrelated';";

function project(spec: string, files: Record<string, string>, frames?: string[]) {
  const run = ran(spec, recorded, frames);
  for (const [file, text] of Object.entries(files)) run.save(file, text, -5);
  const { entry, plan } = run.editedTo(spec);
  return {
    ...run,
    plan,
    isStale: async () => (await entry()).stale,
    replace(from: string, to: string) {
      for (const [file, text] of Object.entries(files))
        if (text.includes(from)) run.save(file, text.replace(from, to), 5);
    },
  };
}

describe('an imported rubric that is edited is stale, and is re-judged as written', () => {
  test.each<[string, string, Record<string, string>]>([
    ['a named constant', named, { 'rubrics.ts': constant }],
    [
      'a default export',
      using("import all from './rubrics';", 'all.hours'),
      { 'rubrics/index.js': "export default { hours: ['Says nine'] };" },
    ],
    [
      'JSON',
      using("import all from './rubrics.json' with { type: 'json' };", 'all.hours'),
      { 'rubrics.json': '{ "hours": ["Says nine"] }' },
    ],
    [
      'a path alias, in a config that extends another',
      using("import { hours } from '@/rubrics';"),
      {
        'tsconfig.json': '{ "extends": "./config/base.json", /* none of its own */ }',
        'config/base.json': '{ "compilerOptions": { "paths": { "@/*": ["../missing/*", "../src/*"] } } }',
        'src/rubrics.ts': constant,
      },
    ],
    [
      "the package's own imports",
      using("import { hours } from '#rubrics';"),
      { 'package.json': '{ "imports": { "#rubrics": "./lib/all.ts" } }', 'lib/all.ts': constant },
    ],
    [
      'renamed re-exports, in a ring',
      using("import { type T, b as hours } from './all';"),
      {
        'all.ts': "export * from './all'; export * from './some';",
        'some.ts': "// export { a as b } from './old';\nexport { a as b } from './one';",
        'old.ts': "export const a = ['Says eight'];",
        'one.ts': "import { hour } from './hour'; const own = [`Says ${hour}`]; export { own as a };",
        'hour.ts': "export const hour = 'nine';",
      },
    ],
  ])('%s', async (_, spec, files) => {
    const { isStale, replace, plan, record } = project(spec, files);
    expect(await isStale()).toBe(false);
    replace('nine', 'ten');
    expect(await isStale()).toBe(true);
    expect((await plan()).input).toEqual({ ...recorded, rubric: ['Says ten'] });
    record(await plan());
    expect(await isStale()).toBe(false);
  });

  test('a package of the workspace', async () => {
    const { root, isStale, replace } = project(using("import { hours } from 'rubrics';"), {
      'tsconfig.json': '{ "extends": "./not-generated-yet.json" }',
      'packages/rubrics/package.json': '{ "name": "rubrics", "exports": "./all.ts" }',
      'packages/rubrics/all.ts': constant,
    });
    mkdirSync(join(root, 'node_modules'));
    symlinkSync(join(root, 'packages/rubrics'), join(root, 'node_modules/rubrics'), 'junction');
    expect(await isStale()).toBe(false);
    replace('nine', 'ten');
    expect(await isStale()).toBe(true);
  });

  test('unsaved, and stale again once that edit is dropped', async () => {
    const { isStale, unsaved, plan, record } = project(named, { 'rubrics.ts': constant });
    unsaved.set('rubrics.ts', constant.replace('nine', 'ten'));
    record(await plan());
    expect(await isStale()).toBe(false);
    unsaved.clear();
    expect(await isStale()).toBe(true);
    expect((await plan()).input).toEqual(recorded);
  });

  test('together with an edit in the test, and in imported options', async () => {
    const spec = named.replace('{ hours }', '{ hours, options }').replace('Rubric()', 'Rubric(options)');
    const { replace, editedTo } = project(spec, { 'rubrics.ts': `${constant} export const options = {};` });
    replace('{}', '{ samples: 3 }');
    const { input } = await editedTo(spec.replace('rubric: hours', "rubric: [...hours, 'Is brief']")).plan();
    expect(input).toEqual({ ...recorded, rubric: ['Says nine', 'Is brief'], samples: 3 });
  });
});

describe('one that cannot be read is stale, and the old rubric is never judged in its place', () => {
  test.each<[string, Record<string, string>, string[]?]>([
    [
      using("import { make } from './rubrics';", 'make()'),
      { 'rubrics.ts': "export const make = () => ['Says nine'];" },
    ],
    [
      using("import rows from './rows.json'; for (const row of rows)", 'row.rubric'),
      { 'rows.json': '[{ "rubric": ["Says nine"] }]' },
    ],
    [using("const { hours } = require('./rubrics');"), { 'rubrics.js': "exports.hours = ['Says nine'];" }],
    [
      using("import { make } from '@/rubrics';", 'make()'),
      {
        'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }',
        'lib/rubrics.ts': "export const make = () => ['Says nine'];",
      },
    ],
    [
      using("import { make } from './support';", 'make()'),
      {
        'support/index.ts':
          "export * from './bot'; export {\n  a, // first\n  build as make,\n} from './all';",
        'support/bot.ts': 'export const ask = () => 1;',
        'support/all.ts': "export * from './rubrics';",
        'support/rubrics.ts': "export function build() { return ['Says nine']; }",
      },
    ],
    [
      using("const { hours } = require('~/rubrics');"),
      {
        'jsconfig.json': '{ "compilerOptions": { "paths": { "~/*": ["./lib/*"] } } }',
        'lib/rubrics.js': "exports.hours = ['Says nine'];",
      },
    ],
    [
      "import { input } from './rubrics'; expect(input()).toPassRubric();",
      { 'rubrics.ts': "export const input = () => ({ rubric: 'nine' });" },
    ],
    [
      "import { hours } from './rubrics';\nconst good = (rubric) => expect({ botResponse, rubric }).toPassRubric();\ngood(hours);",
      { 'rubrics.ts': constant },
      ['toPassRubric', 'good('],
    ],
  ])('%s', async (spec, files, frames) => {
    const { isStale, replace, plan } = project(spec, files, frames);
    expect(await isStale()).toBe(false);
    replace('nine', 'ten');
    expect(await isStale()).toBe(true);
    await expect(plan()).rejects.toThrow('was edited');
  });
});

test('an edit to another export, or to the app, leaves the verdict standing', async () => {
  const { isStale, replace } = project(`import { ask } from './bot';\n${named}`, {
    'rubrics.ts': constant,
    'bot.ts': "export const ask = () => 'Unrelated';",
  });
  replace('Unrelated', 'Changed');
  expect(await isStale()).toBe(false);
});
