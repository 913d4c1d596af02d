// npx tsx test/store/record-fixture.ts v1
// Adds what the built package writes for the fixture's script. It replaces no file, so after a prompt is reworded
// the old votes stay to be opened, beside new ones that replay. A new format version gets a new folder.
import '../support/isolate-environment.js';
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { cacheKey, writeCache } from '../../src/store/cache.js';
import { runCli, runNode } from '../support/run-built.js';
import { startJudgeServer } from '../support/judge-server.js';
import { createProject, installBuild, repository } from '../support/temp-project.js';

const fixture = join(repository, 'test/store/fixtures', process.argv[2]!);
const { root, remove } = createProject();
const server = await startJudgeServer({
  reply: ({ model }) => ({ custom: '{"price":4}', garbled: 'Lovely weather.' })[model],
});
const env = { ...server.env, RECORDING: '1' };
installBuild(root, ['@playwright/test']);
for (const file of ['bot.js', 'dot.png']) cpSync(join(fixture, file), join(root, file));

for (const step of [
  () => runNode(root, ['bot.js'], { env }),
  () => runCli(root, ['calibrate', '--harvest', 'sets/harvested.json'], { env }),
  () => runCli(root, ['calibrate', 'sets/harvested.json', '--confirm-all', '--model', 'test-judge'], { env }),
]) {
  const { code, stdout, stderr } = await step();
  if (code !== 0) throw new Error(stdout + stderr);
}
// What a run leaves when it picks an installed model itself.
writeCache(root, cacheKey('choice', { vision: false }), { kind: 'choice', model: 'test-judge' });

// Git ignores a folder named .judge, and whatever holds that folder's own ignore file.
const filter = (path: string) => basename(path) !== '.gitignore';
cpSync(join(root, '.judge'), join(fixture, 'judge'), { recursive: true, force: false, filter });
cpSync(join(root, 'sets'), join(fixture, 'sets'), { recursive: true, force: false });
await server.close();
remove();
