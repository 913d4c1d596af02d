import { createRequire } from 'node:module';
import type { Plugin } from 'esbuild';

/** Importing one of these runs every lazy getter that it has, which loads streams, Web Crypto and more. */
const costlyToImport = /^node:(fs|crypto|util)$/;

/** Takes from Node's costly modules only the exports that are used, by way of `require`. */
export const requiredBuiltIns: Plugin = {
  name: 'required-built-ins',
  setup(build) {
    build.onResolve({ filter: costlyToImport }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'built-in' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'built-in' }, ({ path }) => ({
      contents: [
        `const builtIn = require('${path}');`,
        'const take = (name) => builtIn[name];',
        'export default builtIn;',
        ...Object.keys(createRequire(import.meta.url)(path) as object).map(
          (name) => `export const ${name} = /* @__PURE__ */ take('${name}');`,
        ),
      ].join('\n'),
    }));
  },
};
