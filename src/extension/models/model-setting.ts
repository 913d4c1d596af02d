import { parse as parseDotenv } from 'dotenv';
import { modify } from 'jsonc-parser';
import { type Setting, settingsFiles } from '../../project/settings.js';
import type { TextEdit } from '../../records/dataset.js';

const variable = 'JUDGE_MODEL';

/** Why some text cannot be a model id. An id is written into files and results, so a pasted key must not pass. */
export function problemWithModelId(id: string): string | undefined {
  if (/(^|\/)(sk-|gsk_|nvapi-|hf_)[\w-]{16}/.test(id))
    return 'That looks like an API key. Use "Judge: Set API Key" for it.';
  if (id === '' || id.endsWith('/')) return 'Name a model.';
  return /['\p{Cc}]/u.test(id) ? 'A model id holds no quotation mark or line break.' : undefined;
}

/** The file in which a new judge takes effect, and the edits that name it there. */
export function modelSetting(
  current: Setting | undefined,
  id: string,
): { file: string; editsOf: (text: string) => TextEdit[] } {
  const { environments, dotenv } = settingsFiles;
  if (!current?.source.startsWith(environments))
    return { file: dotenv, editsOf: (text) => dotenvEdits(text, id) };
  const block = current.source.slice(`${environments} (`.length, -')'.length);
  return { file: environments, editsOf: (text) => modify(text, [block, variable], id, {}) };
}

function dotenvEdits(text: string, id: string): TextEdit[] {
  const value = parseDotenv(`${variable}=${id}`)[variable] === id ? id : `'${id}'`;
  // The last assignment is the one that counts. Its comment stays.
  const last = [
    ...text.matchAll(
      /^([ \t]*(?:export[ \t]+)?JUDGE_MODEL[ \t]*=[ \t]*)('.*?'|".*?"|[^#\r\n]*?(?=[ \t]*(?:#|$)))/gm,
    ),
  ].at(-1);
  if (last)
    return [{ offset: last.index + (last[1]?.length ?? 0), length: last[2]?.length ?? 0, content: value }];
  const opening = text === '' || text.endsWith('\n') ? '' : '\n';
  return [{ offset: text.length, length: 0, content: `${opening}${variable}=${value}\n` }];
}
