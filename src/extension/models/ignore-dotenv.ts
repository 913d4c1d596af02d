import { execFile } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { settingsFiles } from '../../project/settings.js';

/** People put their keys beside `JUDGE_MODEL`, so a `.env` that we create is kept out of Git. Says whether it added a rule. */
export async function ignoreDotenv(root: string): Promise<boolean> {
  const path = join(root, '.gitignore');
  const rules = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (/^\/?\.env\*?\s*$/m.test(rules)) return false;
  const isIgnored = await promisify(execFile)('git', ['check-ignore', '--quiet', settingsFiles.dotenv], {
    cwd: root,
  }).then(
    () => true,
    () => false,
  );
  if (!isIgnored)
    appendFileSync(path, `${rules === '' || rules.endsWith('\n') ? '' : '\n'}${settingsFiles.dotenv}\n`);
  return !isIgnored;
}
