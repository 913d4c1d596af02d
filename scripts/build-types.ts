import { execSync } from 'node:child_process';
import { cp } from 'node:fs/promises';

execSync('tsc -p tsconfig.types.json', { stdio: 'inherit' });
// Under dist/cjs/package.json the same declarations are read as CommonJS.
await cp('dist/esm/types', 'dist/cjs/types', { recursive: true });
