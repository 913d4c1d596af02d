import { createRequire } from 'node:module';
import type { Plugin } from 'esbuild';

/** Importing one of these runs every lazy getter that it has, which loads streams, Web Crypto and more. */
const costlyToImport = /^node:(fs|crypto|util)$/;

/** These load later, and some keep a whole namespace. The two exceptions run in tests, which may mock `fs`. */
const otherLibrary = /node_modules[\\/](?!empathic|get-tsconfig)/;

/** Node has loaded the others before any of our code runs. This one waits for its first call. */
const deferred = 'node:crypto';

/** Takes from Node's costly modules only the exports that are used, by way of `require`. */
export const requiredBuiltIns: Plugin = {
  name: 'required-built-ins',
  setup(build) {
    build.onResolve({ filter: costlyToImport }, ({ path, kind, importer }) =>
      kind === 'import-statement' && !otherLibrary.test(importer)
        ? { path, namespace: 'built-in' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'built-in' }, ({ path }) => ({ contents: standInFor(path) }));
  },
};

function standInFor(path: string): string {
  const exported = Object.entries(createRequire(import.meta.url)(path) as object);
  const lines = exported.flatMap(([name, value]) => {
    if (path !== deferred) return `export const ${name} = /* @__PURE__ */ take('${name}');`;
    // Only a plain function can wait, so importing anything else fails the build.
    const canWait = typeof value === 'function' && /^[a-z]/.test(name);
    return canWait ? `export const ${name} = (...args) => take('${name}')(...args);` : [];
  });
  return [
    `const whole = () => require('${path}'), take = (name) => whole()[name];`,
    'export default /* @__PURE__ */ whole();',
    ...lines,
  ].join('\n');
}
