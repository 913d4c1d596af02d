import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settingsFiles } from './settings.js';

/** Git's yes or no about `.env`, or `undefined` where there is no Git or no repository. */
function askGit(root: string, ...question: string[]): boolean | undefined {
  const { status } = spawnSync('git', [...question, settingsFiles.dotenv], { cwd: root, stdio: 'ignore' });
  return status === 0 || status === 1 ? status === 0 : undefined;
}

/** People put their keys beside `JUDGE_MODEL`, so `.env` is kept out of Git. Says whether it added a rule. */
export function ignoreDotenv(root: string): boolean {
  const path = join(root, '.gitignore');
  const rules = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (askGit(root, 'check-ignore', '--no-index') ?? /^\/?\.env\*?\s*$/m.test(rules)) return false;
  const newline = rules.includes('\r\n') ? '\r\n' : '\n';
  appendFileSync(path, `${/[^\n]$/.test(rules) ? newline : ''}${settingsFiles.dotenv}${newline}`);
  return true;
}

/** A file that Git already tracks is committed whatever the ignore rules say. */
export function isDotenvTracked(root: string): boolean {
  return askGit(root, 'ls-files', '--error-unmatch') === true;
}
