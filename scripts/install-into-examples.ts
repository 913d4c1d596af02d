import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';

// The examples get a copy, as an install would give them: Playwright would transpile a linked checkout's dist.
// They find every other package in the checkout's own node_modules.
const modules = 'examples/node_modules';
const cli = '../judge-lens/dist/esm/cli.js';

for (const stale of ['judge-lens', '.bin']) rmSync(`${modules}/${stale}`, { recursive: true, force: true });
for (const part of ['package.json', 'dist'])
  cpSync(part, `${modules}/judge-lens/${part}`, { recursive: true });

mkdirSync(`${modules}/.bin`);
if (process.platform === 'win32')
  writeFileSync(`${modules}/.bin/judge-lens.cmd`, `@node "%~dp0${cli}" %*\r\n`);
else symlinkSync(cli, `${modules}/.bin/judge-lens`);
