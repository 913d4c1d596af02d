import { chmod, readdir, rm, writeFile } from 'node:fs/promises';
import { build, type Plugin } from 'esbuild';
import { writeDatasetSchema } from './build-dataset-schema.js';
import { buildWebview } from './build-webview.js';
import { requiredBuiltIns } from './required-built-ins.js';
import { writeThirdPartyLicenses } from './third-party-licenses.js';

const entryPoints = {
  index: 'src/index.ts',
  agent: 'src/agent/index.ts',
  playwright: 'src/matchers/playwright.ts',
  vitest: 'src/matchers/vitest.ts',
  jest: 'src/matchers/jest.ts',
  cli: 'src/cli/main.ts',
  extension: 'src/extension/activate.ts',
  'extension-worker': 'src/extension/worker/main.ts',
  'embedded-host': 'src/providers/embedded/host/main.ts',
};

// The package needs Node 26, but the extension runs the same bundles on the editor's own Node.
const target = 'node22';

const external = ['vscode', '@playwright/test', 'vitest', '@jest/globals', 'ai', 'node-llama-cpp'];

/** In CommonJS, each `import * as vscode` would copy the editor's hundreds of exports anew. */
const oneEditorImport: Plugin = {
  name: 'one-editor-import',
  setup(build) {
    build.onResolve({ filter: /^vscode$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'editor' }));
    build.onLoad({ filter: /./, namespace: 'editor' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

await rm('dist', { recursive: true, force: true });

// Libraries are bundled because loading them file by file costs every test worker more than a replay does.
// Splitting keeps each provider's SDK in a chunk that loads on its first call.
const library = await build({
  entryPoints,
  external,
  outdir: 'dist/esm',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target,
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 160,
  metafile: true,
  plugins: [requiredBuiltIns, oneEditorImport],
  // The bundled libraries require nothing but Node's own modules.
  banner: {
    js: 'const require = (id) => globalThis.process.getBuiltinModule(id);',
  },
});

// esbuild splits only ES modules, so the CommonJS build is those chunks converted one by one.
// Jest and the extension host cannot run import(), which therefore becomes require().
await build({
  entryPoints: (await readdir('dist/esm')).map((file) => `dist/esm/${file}`),
  outdir: 'dist/cjs',
  format: 'cjs',
  platform: 'node',
  target,
  minifyWhitespace: true,
  lineLimit: 160,
  // Babel, inside jiti, has one.
  logOverride: { 'duplicate-case': 'silent' },
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: "'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
});
await writeFile('dist/cjs/package.json', '{ "type": "commonjs" }\n');
await chmod('dist/esm/cli.js', 0o755);

await writeDatasetSchema();
await writeThirdPartyLicenses([library.metafile, await buildWebview()]);
